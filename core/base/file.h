/* Small helpers for descriptors, whole files and paths. On failure errno says why. */
#pragma once

#include "core/base/buf.h"

/* Closes a descriptor, unless it is negative, at the end of the scope. */
#define AUTO_CLOSE AUTO(file_close)

void file_close(int *fd);
/* Appends what the descriptor gives until its end. */
bool file_read_all(int fd, Buf *out);
/* Appends all of the file to `out`. */
bool file_read(const char *path, Buf *out);
bool file_is_folder(const char *path);
bool file_exists(const char *path);
bool file_exists_in(const char *folder, const char *name);
/* Removes a folder and all in it, without following links. */
void file_remove_tree(const char *path);

/* The path from the root, links unresolved; the caller frees it. */
char *path_absolute(const char *path);
/* What follows `folder` and its slash in `path`: "" for the folder itself, NULL outside it. */
const char *path_within(const char *path, const char *folder);
