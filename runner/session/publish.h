/* Telling the world how a run went: the console's summary, JUnit, HTML and the CI system. */
#pragma once

#include "runner/session/session.h"

/* Removes the old --junit and --html files, and checks that new ones can be written. */
bool publish_prepare(const Options *options, Error *error);
/* After bad input: removes the old report, lest it pass for this run's, unless it was an input. */
void publish_withdraw(const Options *options);
bool publish_junit(const char *path, const Results *results, const Options *options, Error *error);
/* Does all of it but print the verdict line, which is `verdict`. */
bool publish(Session *session, const Results *results, bool passed, const char *verdict,
             Error *error);
/* Prints the verdict line, unless the report itself went to standard output. */
void publish_verdict(const Options *options, const char *verdict);
