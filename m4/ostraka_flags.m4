# OSTRAKA_COMPILER_FLAGS
# Sets WARNING_CFLAGS and SANITIZER_FLAGS, and offers --enable-werror and --enable-sanitizers.
AC_DEFUN([OSTRAKA_COMPILER_FLAGS], [
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])

ostraka_saved_cflags=$CFLAGS
for flag in -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
    -Wno-missing-field-initializers -Wno-format-nonliteral; do
  CFLAGS="$ostraka_saved_cflags -Werror $flag"
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([int probe;])], [WARNING_CFLAGS="$WARNING_CFLAGS $flag"])
done
CFLAGS=$ostraka_saved_cflags

AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AS_IF([test "$enable_sanitizers" = yes],
  [SANITIZER_FLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([SANITIZER_FLAGS])
])
