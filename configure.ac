AC_PREREQ([2.69])
AC_INIT([ostraka], [0.1.0])
AC_CONFIG_SRCDIR([runner/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# Autoconf removes core dumps with "rm -f core ...", which would trip over our folder of that name.
rm() {
  if test "$1 $2" = "-f core"; then shift 2; set -- -f "$@"; fi
  command rm "$@"
}

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_LN_S

PKG_CHECK_MODULES([DEPS], [libxml-2.0 >= 2.9 nettle jansson])
AC_CHECK_HEADER([xxhash.h], [], [AC_MSG_ERROR([xxhash.h is missing: install libxxhash-dev])])
AC_SEARCH_LIBS([pthread_create], [pthread])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

OSTRAKA_COMPILER_FLAGS
OSTRAKA_EMBED_PYTHON

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
