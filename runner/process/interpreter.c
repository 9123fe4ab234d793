#include "runner/process/interpreter.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/file.h"
#include "platform/linux.h"
#include "runner/files/target.h"

#define HOST "ostraka-host"
#define MODULE "_ostraka.abi3.so"

static const char boot_embedded[] = "__import__('_ostraka').serve(%d, %d)";

/* Any Python can parse this, and it leaves nothing behind in __main__. */
static const char boot_module[] =
    "def boot():\n"
    " import sys\n"
    " if (sys.version_info < (3, 10) or sys.implementation.name != 'cpython'\n"
    "     or 't' in sys.abiflags):\n"
    "  sys.exit('Python ' + sys.version.split()[0] + ' here is not supported: use CPython 3.10 or "
    "'\n"
    "           'later with the GIL, named by --python or by an active virtual environment')\n"
    " import _imp, _frozen_importlib\n"
    " spec = _frozen_importlib.ModuleSpec('_ostraka', None, origin=sys.argv[1])\n"
    " _imp.create_dynamic(spec).serve(%d, %d)\n"
    "globals().pop('boot')()\n";

/* Where the installed private folder is, seen from the installed program's folder. */
static char *installed_private_folder(const char *own_folder) {
    static const char bin[] = BINDIR "/", private[] = PRIVATEDIR "/";
    size_t common = 0;
    for (size_t i = 0; bin[i] && bin[i] == private[i]; i++)
        common = bin[i] == '/' ? i + 1 : common;
    Buf path = {0};
    buf_format(&path, "%s/", own_folder);
    for (size_t i = common; bin[i]; i++)
        if (bin[i] == '/' && bin[i - 1] != '/')
            buf_add_text(&path, "../");
    buf_add_text(&path, private + common);
    return buf_take(&path);
}

static char *find_private_folder(const char *own_folder) {
    AUTO_FREE char *built = xformat("%s/python", own_folder);
    AUTO_FREE char *installed = installed_private_folder(own_folder);
    const char *const candidates[] = {built, installed, PRIVATEDIR};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (file_exists_in(candidates[i], MODULE))
            return realpath(candidates[i], NULL);
    return NULL;
}

static bool is_program(const char *path) {
    return access(path, X_OK) == 0 && !file_is_folder(path);
}

static char *search_path(const char *name) {
    Str rest = str(getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin");
    for (Str folder; str_next(&rest, ':', &folder);) {
        char *path = xformat("%.*s%s%s", STR_ARGS(folder), folder.length ? "/" : "", name);
        if (is_program(path))
            return path;
        free(path);
    }
    return NULL;
}

static char *choose(const char *chosen, const char *own_folder, Error *error) {
    const char *venv = getenv("VIRTUAL_ENV");
    const char *source = chosen ? "--python" : "VIRTUAL_ENV";
    char *path = NULL;
    if (chosen) {
        path = strchr(chosen, '/') ? xstrdup(chosen) : search_path(chosen);
    } else if (venv && *venv) {
        path = xformat("%s/bin/python", venv);
    } else if (file_exists_in(own_folder, "../pyvenv.cfg")) {
        path = xformat("%s/python", own_folder);
        source = "the virtual environment";
    } else if (!(path = search_path("python3"))) {
        error_set(error, "there is no python3 on PATH; name an interpreter with --python");
        return NULL;
    }
    if (path && is_program(path))
        return path;
    error_set(error, "%s names the interpreter %s, which is not a program that can be run", source,
              path ? path : chosen);
    free(path);
    return NULL;
}

static bool is_script(const char *path) {
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    char start[2];
    return fd >= 0 && read(fd, start, 2) == 2 && memcmp(start, "#!", 2) == 0;
}

static bool ask_wrapper(const char *path, Buf *answer) {
    static char question[] =
        "import sys, posix; getattr(sys.stdout, 'buffer', sys.stdout).write(b'\\0'.join([b'', "
        "sys.executable.encode(sys.getfilesystemencoding(), 'surrogateescape')] + "
        "[k + b'=' + v for k, v in posix.environ.items()]))";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    pid_t pid;
    int status = posix_spawn(&pid, path, &actions, NULL,
                             (char *[]){(char *)path, "-S", "-c", question, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    file_close(&ends[1]);
    file_read_all(ends[0], answer);
    file_close(&ends[0]);
    if (status == 0)
        waitpid(pid, &status, 0);
    return status == 0;
}

/* Leaves `*path` as it is if the wrapper does not answer: starting it will then show why. */
static void see_through_wrapper(char **path) {
    AUTO_BUF Buf answer = {0};
    if (!is_script(*path) || !ask_wrapper(*path, &answer))
        return;
    Str rest = buf_str(&answer), chatter, executable;
    if (!str_next(&rest, '\0', &chatter) || !str_next(&rest, '\0', &executable) ||
        !is_program(executable.at))
        return;
    free(*path);
    *path = str_copy(executable);
    for (Str value, name; str_next(&rest, '\0', &value) && str_next(&value, '=', &name);) {
        AUTO_FREE char *variable = str_copy(name);
        setenv(variable, value.at, 1);
    }
}

static bool is_configured_file(const char *path) {
    struct stat theirs, ours;
    return stat(path, &theirs) == 0 && stat(EMBEDDED_PYTHON, &ours) == 0 &&
           theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino &&
           ours.st_size == EMBEDDED_PYTHON_SIZE && ours.st_mtime == EMBEDDED_PYTHON_MTIME;
}

/* A virtual environment made with --copies has its own copy of the executable. */
static bool is_configured_copy(const char *path) {
    AUTO_FREE char *folder = path_folder(path);
    AUTO_BUF Buf theirs = {0}, ours = {0};
    struct stat facts;
    return file_exists_in(folder, "../pyvenv.cfg") && stat(path, &facts) == 0 &&
           facts.st_size == EMBEDDED_PYTHON_SIZE && is_configured_file(EMBEDDED_PYTHON) &&
           file_read(path, &theirs) && file_read(EMBEDDED_PYTHON, &ours) &&
           str_equal(buf_str(&theirs), buf_str(&ours));
}

static bool find(Interpreter *interpreter, const char *chosen, Error *error) {
    AUTO_FREE char *own = linux_own_executable();
    if (!own)
        return error_set_errno(error, "cannot find this program's own path in /proc");
    AUTO_FREE char *own_folder = path_folder(own);
    if (!(interpreter->private_folder = find_private_folder(own_folder)))
        return error_set(error, "the installation is incomplete: %s is missing", MODULE);
    AUTO_FREE char *path = choose(chosen, own_folder, error);
    if (!path)
        return false;
    see_through_wrapper(&path);
    interpreter->executable = path_absolute(path);
    interpreter->embedded = file_exists_in(interpreter->private_folder, HOST) &&
                            (is_configured_file(path) || is_configured_copy(path));
    return true;
}

const Interpreter *interpreter_find(const char *chosen, Error *error) {
    static Interpreter found;
    return found.executable || find(&found, chosen, error) ? &found : NULL;
}

static void add_each(Strings *arguments, const char *flag, const Strings *values) {
    vec_each (value, values) {
        vec_push(arguments, flag);
        vec_push(arguments, *value);
    }
}

Launch interpreter_launch(const Interpreter *interpreter, const Options *options, int channel_fd) {
    bool embedded = interpreter->embedded;
    char *file = xformat("%s/%s", interpreter->private_folder, embedded ? HOST : MODULE);
    char *boot = xformat(embedded ? boot_embedded : boot_module, getpid(), channel_fd);
    Launch launch = {embedded ? file : interpreter->executable, .storage = {file, boot}};
    vec_push(&launch.arguments, interpreter->executable);
    add_each(&launch.arguments, "-W", &options->warning_options);
    add_each(&launch.arguments, "-X", &options->x_options);
    const char *const rest[] = {"-c", boot, file, NULL};
    for (size_t i = 0; i < COUNT_OF(rest); i++)
        vec_push(&launch.arguments, rest[i]);
    return launch;
}

void launch_release(Launch *launch) {
    vec_release(&launch->arguments);
    for (size_t i = 0; i < COUNT_OF(launch->storage); i++)
        free(launch->storage[i]);
}

char *interpreter_package_folder(const Interpreter *interpreter) {
    return xformat("%s/package", interpreter->private_folder);
}
