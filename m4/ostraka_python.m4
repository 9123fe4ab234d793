# OSTRAKA_EMBED_PYTHON
# Chooses the interpreter to embed and links it the way its own executable is linked: a shared
# libpython runs tests 10 to 20% slower than a statically linked python3.
# Sets PYTHON, PYTHON_CPPFLAGS, PYTHON_EMBED_LIBS and the conditional EMBED_PYTHON.
AC_DEFUN([OSTRAKA_EMBED_PYTHON], [
AC_ARG_VAR([PYTHON], [the CPython (3.10 or later, with headers) to embed])
AC_MSG_CHECKING([for a CPython with headers])
ostraka_python=
for candidate in "${PYTHON:-python3}" "${PYTHON:-/usr/bin/python3}"; do
  ostraka_python=$("$candidate" "$srcdir/m4/python_facts.py" executable 2>&AS_MESSAGE_LOG_FD) && break
done
AS_IF([test -z "$ostraka_python"],
  [AC_MSG_ERROR([none found: install python3-dev, or name a CPython 3.10 or later in PYTHON])])
PYTHON=$ostraka_python
AC_MSG_RESULT([$PYTHON])

ostraka_fact() { "$PYTHON" "$srcdir/m4/python_facts.py" "$[]1"; }
PYTHON_CPPFLAGS=$(ostraka_fact cppflags)

AC_MSG_CHECKING([how to link libpython])
ostraka_saved_cppflags=$CPPFLAGS ostraka_saved_libs=$LIBS
CPPFLAGS="$CPPFLAGS $PYTHON_CPPFLAGS"
for linkage in $(ostraka_fact linkages) none; do
  test "$linkage" = none && break
  PYTHON_EMBED_LIBS=$(ostraka_fact "$linkage")
  LIBS="$PYTHON_EMBED_LIBS $ostraka_saved_libs"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <Python.h>], [return Py_RunMain();])], [break])
done
CPPFLAGS=$ostraka_saved_cppflags LIBS=$ostraka_saved_libs
AC_MSG_RESULT([$linkage])
AS_IF([test "$linkage" = none],
  [AC_MSG_WARN([$PYTHON has no libpython to link; it will load the worker as a module])])
AM_CONDITIONAL([EMBED_PYTHON], [test "$linkage" != none])

AC_DEFINE_UNQUOTED([EMBEDDED_PYTHON], ["$PYTHON"], [The executable whose library is embedded.])
AC_DEFINE_UNQUOTED([EMBEDDED_PYTHON_SIZE], [$(ostraka_fact size)], [Its size, to notice upgrades.])
AC_DEFINE_UNQUOTED([EMBEDDED_PYTHON_MTIME], [$(ostraka_fact mtime)], [Its modification time.])
AC_SUBST([PYTHON_CPPFLAGS])
AC_SUBST([PYTHON_EMBED_LIBS])
])
