#include "runner/trials/describe.h"

#include <errno.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "runner/trials/leaks.h"

enum {
    SHARERS_NAMED = 3
};

static void note_sharer(Lab *lab, Finding *finding, const char *id) {
    const Record *record = lab_record(lab, id);
    if (record && record->shares && finding->notes.count < SHARERS_NAMED)
        vec_push(&finding->notes,
                 lab_keep(lab,
                          "%s uses %s, which all trials share, so those with it ran one at a time.",
                          id, record->shares));
}

void describe_sharing(Lab *lab, Finding *finding) {
    note_sharer(lab, finding, finding->test);
    vec_each (cause, &finding->causes)
        note_sharer(lab, finding, cause->name);
    /* What lasts from one trial to the next can make a test look flaky. */
    if (finding->kind == FINDING_FLAKY)
        vec_each (id, &lab_catalog(lab)->ids)
            if (strcmp(id->at, finding->test) != 0)
                note_sharer(lab, finding, id->at);
    if (lab->is_serial)
        vec_push(&finding->notes,
                 "No overlay was mounted, so trials ran one at a time in scratch space that was "
                 "restored after each.");
}

static const char *location_of(const Inquiry *inquiry, const Trial *confirmation,
                               const char *name) {
    Lab *lab = inquiry->lab;
    vec_each (test, &confirmation->results.cases)
        if (strcmp(test->id, name) == 0 && test->detail && test->detail->file)
            return lab_keep(lab, "%s:%u", test->detail->file, test->detail->line);
    AUTO_FREE char *folder = getcwd(NULL, 0);
    vec_each (module, &lab_catalog(lab)->modules) {
        const char *within = folder ? path_within(module->detail, folder) : NULL;
        if (strcmp(module->name, name) == 0)
            return lab_keep(lab, "%s", within ? within : module->detail);
    }
    return NULL;
}

/* Whether the dependence shows when one cause's fixtures open and the cause itself does not run. */
static bool fixture_suffices(const Inquiry *inquiry, size_t index, Action opening) {
    AUTO_TRIALS Trials trials = {0};
    Trial *trial = trials_add_order(&trials, SOURCE_FORK, &inquiry->causes, inquiry->id);
    trial->moves.at[index].action = opening;
    return lab_run(inquiry->lab, &trials) && inquiry_shows(inquiry, trials.at);
}

static const char *route_of(const Inquiry *inquiry, size_t index) {
    const Entry *entry = catalog_find(lab_catalog(inquiry->lab), inquiry->causes.at[index]);
    if (inquiry->home || !entry)
        return inquiry->home ? "import" : NULL;
    if (entry->flags & ENTRY_MODULE_FIXTURE && fixture_suffices(inquiry, index, ACTION_OPEN_MODULE))
        return "module fixture";
    if (entry->flags & ENTRY_CLASS_FIXTURE && fixture_suffices(inquiry, index, ACTION_OPEN_CLASS))
        return "class fixture";
    return NULL;
}

static void add_word(Buf *command, const char *flag, const char *word) {
    buf_format(command, " %s", flag);
    text_shell_quote(command, word);
}

/* Only the modules in question may be imported, so they take the targets' place. */
static void quote_imports(const Inquiry *inquiry, const Trial *confirmation, Buf *command) {
    const Session *session = &inquiry->lab->session;
    text_shell_quote(command, program_invocation_name);
    buf_add_text(command, " run");
    bool has_home = false;
    for (size_t i = 0; i + 1 < confirmation->moves.count; i++) {
        add_word(command, "", confirmation->moves.at[i].name);
        has_home |= confirmation->moves.at[i].name == inquiry->home;
    }
    if (!has_home)
        add_word(command, "", inquiry->home);
    const char *first = session->targets.at[0];
    if (!session->top && file_is_folder(first) && strcmp(first, ".") != 0)
        add_word(command, "-t ", first);
    session_quote_options(session, command);
}

static const char *command_for(const Inquiry *inquiry, const Trial *confirmation) {
    AUTO_BUF Buf command = {0};
    if (inquiry->home)
        quote_imports(inquiry, confirmation, &command);
    else
        session_quote(&inquiry->lab->session, "run", NULL, &command);
    for (size_t i = 0; !inquiry->home && i < inquiry->causes.count; i++)
        add_word(&command, "--id ", inquiry->causes.at[i]);
    add_word(&command, "--id ", inquiry->id);
    if (str_equal(str(inquiry->failure), str(TYPE_TIMEOUT)) &&
        !inquiry->lab->session.options->timeout)
        buf_add_text(&command, " --timeout 60");
    return lab_keep(inquiry->lab, "%s", buf_text(&command));
}

void describe_dependence(const Inquiry *inquiry, const Trial *confirmation) {
    Lab *lab = inquiry->lab;
    Finding finding = {inquiry->is_bad_alone ? FINDING_BRITTLE : FINDING_VICTIM,
                       lab_keep(lab, "%s", inquiry->id), .failure = inquiry->failure,
                       .repeat = command_for(inquiry, confirmation)};
    for (size_t i = 0; i < inquiry->causes.count; i++) {
        const char *name = inquiry->causes.at[i];
        vec_push(&finding.causes,
                 (Cause){lab_keep(lab, "%s", name), location_of(inquiry, confirmation, name),
                         route_of(inquiry, i)});
    }
    describe_sharing(lab, &finding);
    if (!leaks_find(inquiry, &finding))
        vec_push(&finding.notes, "The search for the leaked state was cut short.");
    findings_add(&lab->findings, &finding);
}
