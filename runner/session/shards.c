#include "runner/session/shards.h"

#include "runner/session/scratch.h"

bool shards_discover(Session *session, Choice *choice, Error *error) {
    if (!schedule_set_jobs(&(Schedule){0}, session->options->jobs, 0, error) ||
        !session_discover(session, true, error))
        return false;
    choice_make(choice, session);
    ids_sort(&choice->ids);
    return true;
}

bool shards_run(Shards *shards, uint32_t count, Session *session, const Choice *choice,
                Showing showing, Error *error) {
    const Options *options = session->options;
    AUTO(split_release) Split split = choice_split(choice, session, &choice->ids, count);
    Stamp stamp =
        stamp_make(&choice->ids, &split, options->run_id ? options->run_id : scratch_token());
    *shards = (Shards){xcalloc(count, sizeof(Job)), count};
    for (uint32_t i = 0; i < count; i++) {
        Job *job = &shards->jobs[i];
        *job = session_job(session);
        job->number = i;
        plan_add_ids(&job->plan, &split.shards[i]);
        stamp_apply(&stamp, i, &job->plan.results);
    }
    Schedule schedule = {0};
    if (!schedule_set_jobs(&schedule, options->jobs, 0, error))
        return false;
    schedule.parallel = MIN(schedule.parallel, count);
    return execution_run(session, &schedule, shards->jobs, count, showing, error);
}

void shards_merge(Shards *shards, Results *whole) {
    for (uint32_t i = 0; i < shards->count; i++)
        results_absorb(whole, &shards->jobs[i].plan.results);
    vec_each (process, &whole->processes)
        whole->seconds = MAX(whole->seconds, process->started + process->seconds);
}

void shards_release(Shards *shards) {
    for (uint32_t i = 0; i < shards->count; i++)
        job_release(&shards->jobs[i]);
    free(shards->jobs);
}
