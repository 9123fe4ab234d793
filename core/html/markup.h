/* Pieces of HTML. Users' text enters a page only through markup_text and markup_line, which make
 * it fit for an element or a quoted attribute. */
#pragma once

#include "core/search/finding.h"

/* Appends about `limit` bytes of `raw` at most: its head and its tail, with the cut marked. */
void markup_text(Buf *out, Str raw, size_t limit);
/* As markup_text, on one line, and keeping only the head. */
void markup_line(Buf *out, Str raw, size_t limit);
/* A test's id, with its last part stressed. */
void markup_id(Buf *out, const char *id);
/* 12,345 */
void markup_count(Buf *out, size_t count);
/* A duration in the unit that suits it. */
void markup_seconds(Buf *out, double seconds);
/* What a finding of this kind says of its test, in words that its causes can follow. */
const char *markup_finding_phrase(FindingKind kind);
