/* The forms of TIMINGS. Each reader adds samples, and leaves settling them to timings_read. */
#pragma once

#include "core/junit/xml_in.h"
#include "core/timing/timings.h"

/* pytest-split's .test_durations. */
bool timings_add_durations(Timings *timings, const char *name, Str json, Error *error);
bool timings_add_report(Timings *timings, XmlSource source, Error *error);
