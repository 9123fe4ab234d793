#include "core/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "core/base/memory.h"

enum {
    THREAD_LIMIT = 4
};

typedef struct {
    size_t count, batch;
    ParallelWork *work;
    void *context;
    atomic_size_t next;
} Job;

static void *take_batches(void *shared) {
    Job *job = shared;
    for (size_t first; (first = atomic_fetch_add(&job->next, job->batch)) < job->count;)
        job->work(job->context, first, MIN(first + job->batch, job->count));
    return NULL;
}

void parallel_for(size_t count, size_t batch, ParallelWork *work, void *context) {
    Job job = {count, batch, work, context, 0};
    long cores = count > batch ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    pthread_t helpers[THREAD_LIMIT - 1];
    long started = 0;
    while (started + 1 < MIN(cores, THREAD_LIMIT) &&
           pthread_create(&helpers[started], NULL, take_batches, &job) == 0)
        started++;
    take_batches(&job);
    while (started)
        pthread_join(helpers[--started], NULL);
}
