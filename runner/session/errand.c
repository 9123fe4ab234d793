#include "runner/session/errand.h"

#include "runner/process/pool.h"

bool errand_run(const Options *options, const Message *command, Listener listener, Error *error) {
    const Interpreter *interpreter = interpreter_find(options->python, error);
    Worker *worker = interpreter ? worker_spawn(interpreter, &(Options){0}, error) : NULL;
    if (!worker)
        return false;
    worker->listener = listener;
    AUTO_FREE char *package = interpreter_package_folder(interpreter);
    worker_set(worker, SET_PACKAGE, package);
    worker_send(worker, command);
    worker_flush(worker);
    unsigned interrupts = pool_interrupts();
    while (worker->is_busy && !worker->has_ended && pool_interrupts() == interrupts)
        pool_wait();
    bool is_answered = !worker->is_busy;
    if (!is_answered && worker->has_ended)
        worker_explain_start(worker, interpreter, error);
    else if (!is_answered)
        error_set(error, "%s", pool_interruption());
    worker_free(worker);
    return is_answered;
}
