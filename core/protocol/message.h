/* What ostraka and a worker say to each other. Both directions use one frame: a type, three
 * numbers and a few counted strings. Each type's payload is given beside it. */
#pragma once

#include <stdint.h>

#include "core/base/buf.h"

typedef enum {
    /* Commands, which a worker obeys in order. */
    DO_SET,      /* kind: Setting; text[0] or value */
    DO_DISCOVER, /* kind: DiscoverFlags. Answered by ON_READY */
    DO_STEP,     /* queues a step. index: position; kind: Action | StepFlags; value: which of the
                    tests that bear the id, or -1 for all; text: id or path, module to load */
    DO_RUN,      /* runs the queued steps. Answered by ON_IDLE */
    DO_FORK,     /* value: the new channel's descriptor; kind: 1 to refuse if that is unsafe.
                    Answered by ON_FORKED */
    DO_FINISH,   /* closes fixtures and exits; kind: 1 to skip the interpreter's shutdown */
    DO_SETTINGS, /* text: a pyproject.toml. Answered by ON_SETTING and ON_IDLE */
    DO_COMBINE,  /* text: coverage's folder, a suffix. Answered by ON_NOTICE and ON_IDLE */

    /* Events. */
    ON_HELLO,   /* text: version */
    ON_FATAL,   /* the worker cannot go on. text: why, traceback */
    ON_SETTING, /* text: key, value */
    ON_MODULE,  /* a test module was loaded. text: name, file */
    ON_CLASS,   /* of the tests that follow. kind: EntryFlags; value: rank; text: class, its module,
                   the test module that yielded them */
    ON_TEST,    /* kind: EntryFlags; text: id, and why an import failed */
    ON_MARKS,   /* of the last test. kind: alone; index: cores; value: bytes; text: size, tags */
    ON_EMPTY,   /* text: a target that has no tests */
    ON_READY,   /* kind: Hazard; text: its cause */
    ON_FORKED,  /* index: the new channel's descriptor; value: pid, 0 if refused, or -errno */
    ON_IDLE,    /* index: the position of the first queued step that it handed back */

    ON_BEGIN,   /* kind: Activity; index: position; value: clock; text: module or class */
    ON_END,     /* kind: EndFlags; value: clock */
    ON_PROBLEM, /* kind: Outcome; index: position, or NO_INDEX for the present activity;
                   value: line; text: type, message, traceback, file */
    ON_RETRY,   /* the present test starts again. value: clock */
    ON_BLOCKED, /* index: a step whose fixture failed; kind: the fixture's Activity */
    ON_STRAYED, /* index: a step whose forked child fell back into the runner */
    ON_OUTPUT,  /* kind: Stream; value: how many bytes it has had so far */
    ON_WHERE,   /* the present test's definition. text: file; value: line */
    ON_FOLDER,  /* text: a folder of files; index: position; kind: 1 if it is a fixture's */
    ON_NOTICE,  /* text: a warning; index: position or NO_INDEX; kind: NoticeKind */
    ON_CHANGE,  /* leaked state. kind: ChangeFlags; text: path, before, after */
    ON_TOUCH,   /* something outside the process is used. kind: Touch; index: position; text: it */
    MESSAGE_TYPE_COUNT,
} MessageType;

typedef enum {
    SET_FLAGS, /* value: WorkerFlags */
    SET_RETRIES,
    SET_TARGET, /* each of these four adds one */
    SET_NAME_PATTERN,
    SET_POISON,  /* text: a module that must not be imported, and why */
    SET_PRIVATE, /* a folder that trials have to themselves */
    SET_TOP,
    SET_PATTERN,
    SET_PACKAGE,      /* the folder that holds the ostraka package */
    SET_SETUP,        /* module:function */
    SET_COVERAGE,     /* the folder for its data */
    SET_SUFFIX,       /* tells this process's databases from those of others */
    SET_TRIAL,        /* makes this process a trial. text: where to mount an overlay, or empty */
    SET_REAL_PROJECT, /* the folder of which the working directory is a copy */
    SET_JITTER,       /* value: how far to shift the addresses of later objects */
    SETTING_COUNT,
} Setting;

typedef enum {
    WORKER_FAILFAST = 1 << 0,
    WORKER_BUFFER = 1 << 1,
    WORKER_LOCALS = 1 << 2,
    WORKER_LOCATIONS = 1 << 3,  /* send ON_WHERE for every test, not only those that fail */
    WORKER_HIDES_SEED = 1 << 4, /* PYTHONHASHSEED is not the user's */
} WorkerFlags;

typedef enum {
    DISCOVER_TESTS = 1 << 0,    /* otherwise only sys.path is made ready */
    DISCOVER_DESCRIBE = 1 << 1, /* send the catalog */
    DISCOVER_TO_FORK = 1 << 2,  /* look for hazards */
} DiscoverFlags;

/* Why forks of a process would not behave as separate interpreters do, in rising severity. */
typedef enum {
    HAZARD_NONE,
    HAZARD_FILES,     /* the first to exit would remove files, under names that all share */
    HAZARD_NAMES,     /* they would share temporary names or random numbers */
    HAZARD_RESOURCES, /* they would share or lose threads, connections or children */
} Hazard;

typedef enum {
    ACTION_RUN,
    ACTION_OPEN_CLASS,  /* set up the test's fixtures without running it */
    ACTION_OPEN_MODULE, /* likewise, but only its module's */
    ACTION_CLOSE,       /* tear down the open fixtures */
    ACTION_CLOSE_CLASS, /* likewise, but only the class's */
    ACTION_SNAPSHOT,
    ACTION_DIFF,
    ACTION_UNDO, /* one change of the last diff */
    ACTION_MASK = 0x0f,
} Action;

typedef enum {
    STEP_KEEP = 1 << 4, /* the test object is needed again */
    STEP_UNIT = 1 << 5, /* another worker may take over from here */
} StepFlags;

typedef enum {
    ENTRY_CLASS_FIXTURE = 1 << 0,
    ENTRY_MODULE_FIXTURE = 1 << 1,
    ENTRY_WRAPPED = 1 << 2, /* by a suite with its own `run` */
    ENTRY_STUB = 1 << 3,    /* stands for a module that failed or skipped */
    ENTRY_BROKEN = 1 << 4,  /* a stub that failed */
} EntryFlags;

typedef enum {
    ACTIVITY_NONE,
    ACTIVITY_IMPORT,    /* during discovery */
    ACTIVITY_HOOK,      /* set-up or teardown of the whole process */
    ACTIVITY_DATABASES, /* creating or dropping Django's test databases */
    ACTIVITY_LOAD,      /* of an id that discovery did not yield */
    ACTIVITY_SUITE,     /* a suite's own `run`, before its first test */
    ACTIVITY_MODULE_SETUP,
    ACTIVITY_CLASS_SETUP,
    ACTIVITY_TEST,
    ACTIVITY_CLASS_TEARDOWN,
    ACTIVITY_MODULE_TEARDOWN,
    ACTIVITY_STATE, /* a snapshot, diff or undo */
    ACTIVITY_SHUTDOWN,
    ACTIVITY_COUNT,
} Activity;

typedef enum {
    END_PASSED = 1 << 0,  /* the test reported success */
    END_COSTLY = 1 << 1,  /* the fixture is the user's own, so its time is worth recording */
    END_PAUSED = 1 << 2,  /* the test may yet report */
    END_NO_CASE = 1 << 3, /* the id named a module, which imported well */
} EndFlags;

typedef enum {
    NOTICE_PLAIN,
    NOTICE_KEEPS_OUTPUT, /* the test's output is shown even if it passes */
    NOTICE_URGENT,       /* it is shown at once */
} NoticeKind;

typedef enum {
    CHANGE_UNDOABLE = 1 << 0,
    CHANGE_HARMLESS = 1 << 1,
} ChangeFlags;

typedef enum {
    TOUCH_SHARED,  /* a file or a service that all trials see */
    TOUCH_PRIVATE, /* a file in a private folder, or perhaps one, through another program */
} Touch;

enum {
    MESSAGE_TEXTS = 4,
    MESSAGE_TEXT_LIMIT = 256 * 1024, /* a longer string is cut to this when encoded */
};

typedef struct {
    uint8_t type, kind;
    uint32_t index;
    int64_t value;
    Str text[MESSAGE_TEXTS];
} Message;

typedef enum {
    DECODE_OK,
    DECODE_INCOMPLETE,
    DECODE_CORRUPT,
} Decoding;

void message_encode(Buf *out, const Message *message);
/* Takes one message off the front of `stream`. Its strings point into the stream. */
Decoding message_decode(Str *stream, Message *message);
