/* A LIST: ids, one a line. A zeroed IdList is empty. */
#pragma once

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/ids/sort.h"

typedef struct {
    Strings ids; /* in order, repeats included; the list owns the strings */
    Buf storage;
} IdList;

#define AUTO_ID_LIST AUTO(id_list_release)

/* Reads `path`, or standard input for "-". */
bool id_list_read(IdList *list, const char *path, Error *error);
/* Finds the ids in `list->storage`, which holds the content of the file called `name`. */
bool id_list_parse(IdList *list, const char *name, Error *error);
void id_list_release(IdList *list);
