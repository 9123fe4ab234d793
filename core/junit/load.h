/* Reports back into Results. */
#pragma once

#include "core/junit/folder.h"
#include "core/junit/junit.h"

/* As junit_load, for these files. On failure `results` holds what was read before it. */
bool junit_load_files(const ReportFiles *files, Results *results, Error *error);
