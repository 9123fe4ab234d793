/* Catches a test method that only makes a coroutine or a generator, so that its body never runs
 * and unittest calls it a success. */
#pragma once

/* Call it whenever tests have been loaded. */
void body_watch_loaded_classes(void);
