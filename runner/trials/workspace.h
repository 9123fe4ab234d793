/* Where trials keep their files. A fork does not reset the disk, so each trial gets an overlay of
 * the project, the home folder and TMPDIR. Where none can be mounted, trials work in one copy of
 * the project, which is restored after any that writes. Start zeroed. */
#pragma once

#include "platform/overlay.h"
#include "runner/session/session.h"

typedef enum {
    ISOLATION_OVERLAY,
    ISOLATION_COPY,
    ISOLATION_TMPDIR, /* the project is too large to copy, so only TMPDIR is restored */
} Isolation;

typedef struct {
    Isolation isolation;
    Buf settings;       /* encoded commands that make a process a trial */
    char *work;         /* holds TMPDIR, and the copy */
    char *pristine;     /* `work` as the imports left it; NULL with an overlay */
    char *start_folder; /* the real working directory */
    Names strings;
} Workspace;

typedef struct {
    char *name; /* owned; as users see it */
    FileChange change;
} RestoredFile;

typedef VEC(RestoredFile) RestoredFiles;

/* Call it before the session starts an interpreter. It may change the working directory. */
bool workspace_open(Workspace *workspace, Session *session, Error *error);
/* Call it once the tests are imported. */
bool workspace_freeze(Workspace *workspace, Error *error);
/* Without an overlay, undoes what trials wrote, and lists it. */
bool workspace_restore(const Workspace *workspace, RestoredFiles *restored, Error *error);
void restored_files_release(RestoredFiles *restored);
/* Returns to the real working directory, and releases `workspace`. */
void workspace_close(Workspace *workspace);
