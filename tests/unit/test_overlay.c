/* Each test runs as the invoking user, and again as an ordinary one if that is root. Where the
 * system allows no views, there is nothing to check. */
#include "platform/overlay.h"

#include <grp.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/buf.h"
#include "tests/unit/unit.h"

enum {
    ORDINARY_USER = 54321
};

static char top[] = "/tmp/ostraka-overlay-XXXXXX";
static Overlay overlay;

static bool shell(const char *command) {
    return system(command) == 0;
}

static void add_change(const char *path, FileChange change, void *out) {
    buf_format(out, "%c%s ", "+~-"[change], path + strlen(overlay.folders.at[0]) + 1);
}

static void assert_changes(const char *expected) {
    AUTO_BUF Buf found = {0};
    overlay_changes(&overlay, add_change, &found);
    ck_assert_str_eq(buf_text(&found), expected);
}

static void undo(const char *name) {
    AUTO_FREE char *path = xformat("%s/%s", overlay.folders.at[0], name);
    ck_assert_msg(overlay_undo(&overlay, path), "cannot undo %s", name);
}

static void enter(void) {
    AUTO_ERROR Error error = {0};
    ck_assert_msg(overlay_enter(&overlay, &error), "%s", error.message);
}

static void in_child(void (*body)(void)) {
    pid_t child = check_fork();
    if (child == 0) {
        body();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
}

static void check_in_project(int as_other, void (*body)(void)) {
    if (as_other && geteuid() == 0 && !setgroups(0, NULL) && !setgid(ORDINARY_USER))
        ck_assert(!setuid(ORDINARY_USER) && !prctl(PR_SET_DUMPABLE, 1));
    ck_assert(mkdtemp(top));
    AUTO_FREE char *project = xformat("%s/a, b:c\\", top);
    AUTO_FREE char *store = xformat("%s/store", project);
    ck_assert(!mkdir(project, S_IRWXU) && !chdir(project));
    ck_assert(shell("mkdir -p store d/e && echo 1 >f && echo 2 >g && echo 3 >d/h && echo 4 >d/e/i"
                    " && ln -s f l && cp -a . ../copy"));
    overlay = (Overlay){store, {(const char *[]){project, project, project}, 3}};
    if (overlay_works(&overlay))
        in_child(body);
    ck_assert(shell("diff -r . ../copy"));
    AUTO_FREE char *removal = xformat("rm -r %s", top);
    ck_assert(shell(removal));
}

static void change_and_undo(void) {
    enter();
    assert_changes("");
    ck_assert(shell("echo 9 >f; echo 2 >g; rm d/h; mkdir -p n/m __pycache__; ln -sfn g l;"
                    "chmod 500 d/e"));
    assert_changes("~d/e -d/h ~f ~l +n ");
    for (const char *const *name = (const char *[]){"d/e", "d/h", "f", "l", "n", NULL}; *name;)
        undo(*name++);
    assert_changes("");
    ck_assert(shell("diff -r -x __pycache__ . ../copy"));
}

LOOP_TEST(changes_are_private_listed_and_undone, 2) {
    check_in_project(_i, change_and_undo);
}

static void replace_folders(void) {
    enter();
    ck_assert(shell("rm -r d && mkdir d && echo 3 >d/h"));
    assert_changes("-d/e ");
    undo("d/e");
    ck_assert(shell("mv d moved && ln -s ../copy d"));
    assert_changes("~d +moved ");
    AUTO_FREE char *through_link = xformat("%s/d/h", overlay.folders.at[0]);
    ck_assert(!overlay_undo(&overlay, through_link));
    undo("d");
    undo("moved");
    assert_changes("");
}

LOOP_TEST(replaced_folders_are_compared_whole, 2) {
    check_in_project(_i, replace_folders);
}

static void start_afresh(void) {
    enter();
    assert_changes("");
    ck_assert(shell("test ! -e first && touch second"));
    assert_changes("+second ");
}

static void nest(void) {
    enter();
    ck_assert(shell("touch first"));
    in_child(start_afresh);
    assert_changes("+first ");
}

LOOP_TEST(an_inherited_view_is_dropped, 2) {
    check_in_project(_i, nest);
}

static void lose_working_directory(void) {
    enter();
    ck_assert(!mkdir("gone", S_IRWXU) && !chdir("gone") && !rmdir("../gone"));
    enter();
    assert_changes("");
}

LOOP_TEST(a_deleted_working_directory_is_no_obstacle, 2) {
    check_in_project(_i, lose_working_directory);
}

static void obey_permissions(void) {
    enter();
    ck_assert(!chmod("f", 0));
    assert_changes("~f ");
    ck_assert_int_eq(truncate("f", 0) == 0, geteuid() == 0);
}

LOOP_TEST(a_view_grants_no_privileges, 2) {
    check_in_project(_i, obey_permissions);
}

TEST(folders_that_hold_mounts_or_are_missing_do_not_work) {
    ck_assert(!overlay_works(&(Overlay){"/tmp", {(const char *[]){"/"}, 1}}));
    ck_assert(!overlay_works(&(Overlay){"/tmp", {(const char *[]){"/no/such/folder"}, 1}}));
}
