# Reading and writing lists, timings and reports.
