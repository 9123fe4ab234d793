#include "python/worker/shelf.h"

#include "core/ids/id.h"
#include "python/worker/body.h"
#include "python/worker/fixtures.h"
#include "python/worker/hooks.h"
#include "python/worker/problem.h"
#include "python/worker/suite.h"

typedef struct {
    uint32_t first, last;
} Alike;

/* Where in the tree of suites a test was found. */
typedef struct {
    Str name;
    PyObject *home; /* the test module's name, or NULL */
    uint32_t suite;
} Place;

/* Neighbours mostly share a class, so what depends on it is worked out once. */
typedef struct {
    PyObject *type, *home;
    Buf name;
    bool is_failed_import, is_skipped_import;
} Kind;

static VEC(Shelved) tests;
static VEC(ShelvedSuite) suites;
static Names ids;
static VEC(Alike) alike; /* parallel to `ids` */
static PyObject *homes;  /* address of a suite -> (suite, module name) */
static Kind kind;
static bool describes;

void shelf_describe(bool describe) {
    describes = describe;
}

void shelf_note_home(PyObject *suite, PyObject *module) {
    if (!homes)
        homes = PyDict_New();
    OWNED *key = PyLong_FromVoidPtr(suite);
    OWNED *value = Py_BuildValue("(OO)", suite, module);
    PyDict_SetItem(homes, key, value);
}

static PyObject *home_of(PyObject *suite, PyObject *otherwise) {
    OWNED *key = PyLong_FromVoidPtr(suite);
    PyObject *noted = homes ? PyDict_GetItem(homes, key) : NULL;
    return noted ? PyTuple_GetItem(noted, 1) : otherwise;
}

static void describe_kind(void) {
    AUTO_BUF Buf name = {0}, module = {0}, home = {0};
    id_spell(&name, buf_str(&kind.name));
    py_add_attribute(&module, kind.type, "__module__");
    if (kind.home)
        py_add_str(&home, kind.home);
    SEND(ON_CLASS, (uint8_t)fixtures_defined(kind.type), .value = hooks_rank(kind.type),
         .text = {buf_str(&name), buf_str(&module), buf_str(&home)});
}

static void learn_kind(PyObject *test, PyObject *home) {
    PyObject *type = (PyObject *)Py_TYPE(test);
    if (type == kind.type && home == kind.home)
        return;
    Py_XDECREF(kind.type);
    kind.type = Py_NewRef(type);
    kind.home = home;
    buf_clear(&kind.name);
    fixtures_add_class_name(&kind.name, type);
    kind.is_failed_import = !strcmp(kind.name.at, "unittest.loader._FailedTest");
    kind.is_skipped_import = !strcmp(kind.name.at, "unittest.loader.ModuleSkipped");
    if (describes)
        describe_kind();
}

static void file_under(Str plain, Shelved test, unsigned flags, Str why) {
    static Buf id;
    id.length = 0;
    id_spell(&id, plain.length ? plain : str("<unnamed>"));
    if (id.length > ID_MAX_LENGTH) {
        PyErr_Format(PyExc_ValueError, "%.60s... is longer than %d bytes", id.at, ID_MAX_LENGTH);
        problem_fatal("use a test's id");
    }
    uint32_t index = (uint32_t)tests.count;
    test.id = names_add(&ids, buf_str(&id));
    test.next_alike = NO_INDEX;
    vec_push(&tests, test);
    if (test.id == alike.count) {
        vec_push(&alike, (Alike){index, index});
    } else {
        tests.at[alike.at[test.id].last].next_alike = index;
        alike.at[test.id].last = index;
    }
    if (describes)
        SEND(ON_TEST, (uint8_t)flags, .text = {buf_str(&id), why});
}

void shelf_add_stub(Str name, PyObject *exception) {
    OWNED *skip = py_import("unittest", "SkipTest");
    bool broken = !PyErr_GivenExceptionMatches(exception, skip);
    AUTO_BUF Buf why = {0};
    problem_format(&why, exception, NULL);
    if (describes && strstr(buf_text(&why), "attempted relative import"))
        activity_notice(NO_INDEX, "a relative import failed: name the project's top-level folder "
                                  "with -t, as in 'ostraka run tests -t .'");
    file_under(name, (Shelved){Py_NewRef(exception), .is_stub = true, .suite = NO_INDEX},
               ENTRY_STUB | (broken ? ENTRY_BROKEN : 0), buf_str(&why));
}

/* The loader stands in for a module that failed or skipped with a test named after it. */
static void add_stand_in(PyObject *test, Place place) {
    AUTO_BUF Buf name = {0};
    py_add_attribute(&name, test, "_testMethodName");
    OWNED *exception = kind.is_failed_import ? py_peek(test, "_exception") : NULL;
    if (!exception) {
        OWNED *method = py_peek(test, buf_text(&name));
        OWNED *reason = py_peek(method, "__unittest_skip_why__");
        exception = py_call("unittest", "SkipTest", "(O)", reason ? reason : Py_None);
    }
    shelf_add_stub(place.name.length && !place.home ? place.name : buf_str(&name), exception);
}

/* testtools and testscenarios set `id` on the instance. */
static bool has_plain_id(PyObject *test) {
    static PyObject *plain;
    OWNED *method = py_peek(test, "id");
    OWNED *function = py_peek(method, "__func__");
    OWNED *name = function && !plain ? py_peek(function, "__qualname__") : NULL;
    if (name && PyUnicode_Check(name) && !PyUnicode_CompareWithASCIIString(name, "TestCase.id") &&
        py_is_from(function, "unittest.case"))
        plain = Py_NewRef(function);
    return function && function == plain;
}

static void add_id(Buf *id, PyObject *test) {
    /* Calling TestCase.id would cost a twentieth of a trivial test. */
    bool is_plain = has_plain_id(test);
    OWNED *part =
        is_plain ? py_peek(test, "_testMethodName") : PyObject_CallMethod(test, "id", NULL);
    PyErr_Clear();
    if (is_plain || !part)
        buf_add_str(id, buf_str(&kind.name));
    if (is_plain && part)
        buf_add_char(id, '.');
    if (part)
        py_add_str(id, part);
}

static void add_test(PyObject *test, Place place) {
    static Buf id;
    learn_kind(test, place.home);
    if (kind.is_failed_import || kind.is_skipped_import) {
        add_stand_in(test, place);
        return;
    }
    id.length = 0;
    add_id(&id, test);
    file_under(buf_str(&id), (Shelved){Py_NewRef(test), .suite = place.suite},
               place.suite == NO_INDEX ? 0 : ENTRY_WRAPPED, str(""));
    if (describes)
        hooks_describe_marks(test);
}

static void add_tree(PyObject *node, Place place) {
    bool known_leaf = (PyObject *)Py_TYPE(node) == kind.type;
    OWNED *iterator = known_leaf ? NULL : PyObject_GetIter(node);
    if (!iterator) {
        PyErr_Clear();
        add_test(node, place);
        return;
    }
    OWNED *members = suite_members(node, iterator);
    OWNED *children = PyList_New(0);
    for (PyObject *child; (child = PyIter_Next(iterator)); Py_DECREF(child))
        PyList_Append(children, child);
    OWNED *exception = py_catch();
    bool adds_tests = members && !PyList_Size(children) && suite_adds_tests(node);
    if (members && (place.suite != NO_INDEX || suite_wraps(node, members, children))) {
        OWNED *own = py_peek(node, "_tests");
        vec_push(&suites,
                 (ShelvedSuite){Py_NewRef(node), Py_NewRef(members), place.suite, own == members});
        place.suite = (uint32_t)suites.count - 1;
    }
    if (adds_tests && place.suite != NO_INDEX) {
        add_test(node, place);
        Py_CLEAR(kind.type); /* or the next suite of its class would pass for a test */
    }
    place.home = home_of(node, place.home);
    if (Py_EnterRecursiveCall(" in a suite that holds itself"))
        problem_fatal("load tests");
    for (Py_ssize_t i = 0; i < PyList_Size(children); i++)
        add_tree(PyList_GetItem(children, i), place);
    Py_LeaveRecursiveCall();
    if (exception)
        shelf_add_stub(activity_name(), exception);
}

void shelf_add(PyObject *suite, Str name) {
    add_tree(suite, (Place){name, NULL, NO_INDEX});
    Py_CLEAR(kind.type);
    Py_CLEAR(homes);
    body_watch_loaded_classes();
}

uint32_t shelf_count(void) {
    return (uint32_t)tests.count;
}

Shelved *shelf_at(uint32_t index) {
    return &tests.at[index];
}

const ShelvedSuite *shelf_suite(uint32_t index) {
    return &suites.at[index];
}

Str shelf_id(uint32_t index) {
    return ids.at[tests.at[index].id];
}

uint32_t shelf_find(Str id) {
    uint32_t number = names_find(&ids, id);
    return number == NO_INDEX ? NO_INDEX : alike.at[number].first;
}

void shelf_drop(uint32_t index) {
    Py_CLEAR(tests.at[index].test);
    Py_CLEAR(tests.at[index].pristine);
}

void shelf_release(void) {
    for (uint32_t i = 0; i < tests.count; i++)
        shelf_drop(i);
    vec_each (shelved, &suites) {
        Py_CLEAR(shelved->suite);
        Py_CLEAR(shelved->members);
    }
}
