#include "python/state/render.h"

#include "core/base/text.h"
#include "python/state/secrets.h"

enum {
    ELLIPSIS = 3,
    LONGEST_TEXT = 60,
    LONGEST_KEY = 100,
    LONGEST_COMPARED = 4096,
    LONGEST_VALUE = 80, /* no further item is begun past this */
    MOST_ITEMS = 6,
    DEEPEST = 3,
};

/* id() and thread identifiers lie between these. */
#define LOWEST_ADDRESS 0x500000000000LL
#define HIGHEST_ADDRESS 0x1000000000000LL

typedef struct {
    Buf *out;
    size_t end;  /* of the room in `out` */
    size_t skip; /* bytes left out at the start of a text */
    Era era;
    int depth;
    bool secret, is_key;
} Pen;

/* Some of an object's edges, and whether others were left out on either side. */
typedef struct {
    EdgeSpan edges;
    bool more_before, more_after;
} Excerpt;

static void write_value(Pen pen, PyObject *object);

static bool is_text(PyObject *object) {
    return object && (PyUnicode_Check(object) || PyBytes_Check(object));
}

static void filter_text(Buf *safe, PyObject *object, size_t limit, bool is_key) {
    OWNED *bytes =
        PyBytes_Check(object)
            ? Py_NewRef(object)
            : native_result(PyUnicode_AsEncodedString(object, "utf-8", "surrogateescape"));
    if (!bytes)
        bytes = native_result(PyUnicode_AsEncodedString(object, "utf-8", "backslashreplace"));
    if (bytes)
        secrets_filter(safe, (Str){PyBytes_AsString(bytes), (size_t)PyBytes_Size(bytes)}, limit,
                       is_key);
}

static void write_text(Pen pen, PyObject *object) {
    AUTO_BUF Buf safe = {0};
    filter_text(&safe, object, pen.skip + (pen.is_key ? LONGEST_KEY : LONGEST_TEXT), pen.is_key);
    if (pen.skip)
        memset(safe.at + pen.skip - ELLIPSIS, '.', ELLIPSIS);
    size_t start = pen.skip ? pen.skip - ELLIPSIS : 0;
    const char *text = buf_text(&safe) + start;
    Py_ssize_t length = (Py_ssize_t)(safe.length - start);
    OWNED *copy = PyBytes_Check(object) ? PyBytes_FromStringAndSize(text, length)
                                        : PyUnicode_DecodeUTF8(text, length, "backslashreplace");
    OWNED *repr = native_result(copy ? PyObject_Repr(copy) : NULL);
    buf_add_text(pen.out, native_text(repr));
}

/* How much of two texts to leave out, for their first difference to be seen. */
static size_t shared_start(PyObject *old, PyObject *new) {
    AUTO_BUF Buf first = {0};
    AUTO_BUF Buf second = {0};
    filter_text(&first, old, LONGEST_COMPARED, false);
    filter_text(&second, new, LONGEST_COMPARED, false);
    size_t shared = 0;
    while (shared < MIN(first.length, second.length) && first.at[shared] == second.at[shared])
        shared++;
    if (shared < LONGEST_TEXT - ELLIPSIS || shared >= LONGEST_COMPARED)
        return 0;
    size_t skip = text_head(buf_str(&first), shared - LONGEST_TEXT / 3).length;
    return skip > ELLIPSIS ? skip : 0;
}

/* The repr that C code gives, for classes where that asks nothing of other objects. */
static void write_native_repr(Pen pen, PyObject *object) {
    OWNED *repr = native_method(object, "__repr__", "()");
    secrets_filter(pen.out, str(repr ? native_text(repr) : "<huge>"), LONGEST_TEXT, pen.is_key);
}

static void write_integer(Pen pen, PyObject *object) {
    int overflow = 0;
    long long value = PyLong_AsLongLongAndOverflow(object, &overflow);
    if (pen.is_key && value >= LOWEST_ADDRESS && value < HIGHEST_ADDRESS)
        buf_add_text(pen.out, "<id>");
    else
        write_native_repr(pen, object);
}

static bool has_plain_repr(PyObject *object) {
    static const char *const classes[] = {"builtins.float", "builtins.complex",
                                          "builtins.range", "decimal.Decimal",
                                          "datetime.date",  "datetime.timedelta"};
    const char *name = shape_of_type(native_base(Py_TYPE(object)))->name;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (strcmp(name, classes[i]) == 0)
            return true;
    OWNED *zone = strcmp(name, "datetime.datetime") == 0 ? native_get(object, "tzinfo") : NULL;
    return zone == Py_None;
}

static const char *class_name(PyTypeObject *type) {
    return strrchr(shape_of_type(type)->name, '.') + 1;
}

/* Writes classes, modules, functions and members of enumerations; false for anything else. */
static bool write_named(Pen pen, PyObject *object) {
    OWNED *function = native_is(object, "builtins.method") ? native_get(object, "__func__") : NULL;
    PyObject *member = native_attribute(object, "_name_");
    if (PyType_Check(object)) {
        buf_format(pen.out, "<class %s>", class_name((PyTypeObject *)object));
    } else if (PyModule_Check(object)) {
        buf_format(pen.out, "<module %s>", native_text(native_attribute(object, "__name__")));
    } else if (function || native_is(object, "builtins.function") || PyCFunction_Check(object)) {
        OWNED *name = native_get(function ? function : object, "__name__");
        buf_format(pen.out, "<%s %s>", function ? "method" : "function", native_text(name));
    } else if (PyWeakref_CheckRef(object)) {
        OWNED *referent = native_method(object, "__call__", "()");
        buf_format(pen.out, "<weakref to %s>",
                   !referent ? ""
                             : class_name(PyType_Check(referent) ? (PyTypeObject *)referent
                                                                 : Py_TYPE(referent)));
    } else if (member && native_attribute(object, "_value_") && !pen.secret) {
        buf_format(pen.out, "%s.%s", class_name(Py_TYPE(object)), native_text(member));
    } else {
        return false;
    }
    return true;
}

static void write_edge(Pen pen, const Edge *edge) {
    if (edge->kind == EDGE_ITEM) {
        Pen key_pen = pen;
        key_pen.is_key = true;
        write_value(key_pen, edge->key);
        buf_add_text(pen.out, ": ");
    }
    OWNED *name = edge->kind == EDGE_DESCRIPTOR  ? native_get(edge->key, "__name__")
                  : edge->kind == EDGE_ATTRIBUTE ? Py_NewRef(edge->key)
                                                 : NULL;
    if (name)
        buf_format(pen.out, "%s=", native_text(name));
    pen.secret |= secrets_is_key(edge->kind == EDGE_ITEM ? edge->key : name);
    write_value(pen, edge->value);
}

/* As in ("Authorization", value) and ["--password", value], or a named tuple's field. */
static bool is_announced(PyObject *object, const Edge *edge) {
    if (edge->kind != EDGE_ELEMENT)
        return false;
    PyObject *fields = NULL;
    for (PyTypeObject *type = Py_TYPE(object); type && !fields;
         type = PyType_GetSlot(type, Py_tp_base))
        fields = native_item(native_class_dict(type), "_fields");
    if (fields && PyTuple_Check(fields) && edge->position < PyTuple_Size(fields))
        return secrets_is_key(PyTuple_GetItem(fields, edge->position));
    return edge->position && secrets_is_label(edge[-1].value);
}

static void write_edges(Pen pen, PyObject *object, Excerpt excerpt) {
    const char *separator = excerpt.more_before ? "..., " : "";
    size_t shown = 0;
    pen.depth++;
    for (; shown < MIN(excerpt.edges.count, MOST_ITEMS) && pen.depth <= DEEPEST &&
           pen.out->length < pen.end;
         shown++, separator = ", ") {
        Pen inner = pen;
        inner.secret |= is_announced(object, &excerpt.edges.at[shown]);
        buf_add_text(pen.out, separator);
        write_edge(inner, &excerpt.edges.at[shown]);
    }
    if (shown < excerpt.edges.count || excerpt.more_after || (excerpt.more_before && !shown))
        buf_add_text(pen.out, shown ? ", ..." : "...");
}

static void write_container(Pen pen, PyObject *object, Excerpt excerpt) {
    const char *brackets = PyTuple_Check(object)                            ? "()"
                           : PyDict_Check(object) || PyAnySet_Check(object) ? "{}"
                                                                            : "[]";
    bool is_whole = !excerpt.more_before && !excerpt.more_after;
    if (PyAnySet_Check(object) && is_whole && !excerpt.edges.count) {
        buf_format(pen.out, "%s()", class_name(Py_TYPE(object)));
        return;
    }
    bool is_literal = PyTuple_CheckExact(object) || PyList_CheckExact(object) ||
                      PyDict_CheckExact(object) || Py_IS_TYPE(object, &PySet_Type);
    if (!is_literal)
        buf_format(pen.out, "%s%s", class_name(Py_TYPE(object)), *brackets == '(' ? "" : "(");
    buf_add_char(pen.out, brackets[0]);
    write_edges(pen, object, excerpt);
    if (PyTuple_Check(object) && is_whole && excerpt.edges.count == 1)
        buf_add_char(pen.out, ',');
    buf_add_char(pen.out, brackets[1]);
    if (!is_literal && *brackets != '(')
        buf_add_char(pen.out, ')');
}

static void write_excerpt(Pen pen, PyObject *object, Excerpt excerpt) {
    if (shape_is_container(object)) {
        write_container(pen, object, excerpt);
        return;
    }
    buf_format(pen.out, "<%s%s", class_name(Py_TYPE(object)), excerpt.edges.count ? " " : "");
    write_edges(pen, object, (Excerpt){excerpt.edges});
    buf_add_char(pen.out, '>');
}

static bool is_scalar(PyObject *object) {
    return is_text(object) || PyLong_Check(object) || has_plain_repr(object);
}

static void write_scalar(Pen pen, PyObject *object) {
    if (pen.secret)
        buf_add_text(pen.out, WITHHELD);
    else if (is_text(object))
        write_text(pen, object);
    else if (PyLong_Check(object))
        write_integer(pen, object);
    else
        write_native_repr(pen, object);
}

static bool is_plain_instance(PyObject *object) {
    return native_base(Py_TYPE(object)) == &PyBaseObject_Type && !shape_of(object)->leaf &&
           !native_attribute(object, "_value_");
}

/* A new object of the project's, such as a lazy singleton, matters for what it holds. */
static bool shows_attributes(Pen pen, PyObject *object) {
    return pen.era == NOW && !pen.depth && !pen.is_key && is_plain_instance(object) &&
           class_origin(Py_TYPE(object)) == ORIGIN_PROJECT;
}

static void write_value(Pen pen, PyObject *object) {
    if (!object || object == Py_None || PyBool_Check(object)) {
        buf_add_text(pen.out, !object             ? "<unset>"
                              : object == Py_None ? "None"
                              : object == Py_True ? "True"
                                                  : "False");
        return;
    }
    if (write_named(pen, object))
        return;
    if (is_scalar(object)) {
        write_scalar(pen, object);
        return;
    }
    AUTO_EDGES Edges storage = {0};
    Excerpt excerpt = {0};
    const Node *node = pen.era == THEN ? snapshot_find(object) : NULL;
    if (shape_is_container(object)) {
        if (!node)
            edges_read_contents(&storage, object, MOST_ITEMS + 1);
        excerpt.edges = node ? compare_contents(node_edges(node)) : edges_span(&storage);
    } else if (shows_attributes(pen, object)) {
        edges_read(&storage, object, native_dict(object));
        excerpt.edges = edges_span(&storage);
        while (excerpt.edges.count &&
               vec_last(&excerpt.edges)->value == (PyObject *)Py_TYPE(object))
            excerpt.edges.count--;
    }
    write_excerpt(pen, object, excerpt);
}

static Pen pen_for(Buf *out, Era era, bool secret) {
    return (Pen){out, out->length + LONGEST_VALUE, .era = era, .secret = secret};
}

void render_key(Buf *out, PyObject *key, bool secret) {
    Pen pen = pen_for(out, THEN, secret);
    pen.is_key = true;
    write_value(pen, key);
}

/* Drops what two sequences share at either end. */
static void trim_sequences(Excerpt sides[2]) {
    EdgeSpan *old = &sides[THEN].edges, *new = &sides[NOW].edges;
    for (; old->count && new->count &&compare_equal(old->at->value, new->at->value);
         old->at++, new->at++, old->count--, new->count--)
        sides[THEN].more_before = sides[NOW].more_before = true;
    for (; old->count && new->count &&compare_equal(vec_last(old)->value, vec_last(new)->value);
         old->count--, new->count--)
        sides[THEN].more_after = sides[NOW].more_after = true;
}

/* Keeps the edges that differ, in `kept`, which borrows them. */
static void keep_differing(Excerpt sides[2], Edges kept[2]) {
    AUTO_VEC Pairs differing = {0};
    compare_edges(sides[THEN].edges, sides[NOW].edges, &differing);
    vec_each (pair, &differing) {
        const Edge *edges[] = {pair->before, pair->after};
        if (edges[THEN] && edges[NOW] && compare_equal(edges[THEN]->value, edges[NOW]->value))
            continue;
        for (Era era = THEN; era <= NOW; era++)
            if (edges[era] && edges[era]->kind != EDGE_UNNAMED && edges[era]->kind != EDGE_FIELD)
                vec_push(&kept[era], *edges[era]);
    }
    for (Era era = THEN; era <= NOW && differing.count; era++)
        sides[era] = (Excerpt){edges_span(&kept[era]), kept[era].count < sides[era].edges.count};
}

static void write_differences(const Pen pens[2], PyObject *const objects[2]) {
    Edges storage[2] = {0}, kept[2] = {0};
    Excerpt sides[2] = {0};
    bool has_contents = shape_is_container(objects[NOW]);
    for (Era era = THEN; era <= NOW; era++) {
        EdgeSpan edges = compare_edges_of(objects[era], era, &storage[era]);
        sides[era].edges = has_contents ? compare_contents(edges) : edges;
    }
    bool is_short = MAX(sides[THEN].edges.count, sides[NOW].edges.count) <= MOST_ITEMS / 2;
    bool is_keyed = PyDict_Check(objects[NOW]) || PyAnySet_Check(objects[NOW]);
    if (!has_contents || (is_keyed && !is_short))
        keep_differing(sides, kept);
    else if (!is_short)
        trim_sequences(sides);
    for (Era era = THEN; era <= NOW; era++) {
        write_excerpt(pens[era], objects[era], sides[era]);
        vec_release(&kept[era]);
        edges_release(&storage[era]);
    }
}

void render_change(Buf *before, Buf *after, PyObject *old, PyObject *new, bool secret) {
    Pen pens[] = {pen_for(before, THEN, secret), pen_for(after, NOW, secret)};
    if (is_text(old) && is_text(new))
        pens[THEN].skip = pens[NOW].skip = shared_start(old, new);
    if (old && new &&Py_TYPE(old) == Py_TYPE(new) &&
        (shape_is_container(new) || is_plain_instance(new))) {
        write_differences(pens, (PyObject *[]){old, new});
    } else {
        write_value(pens[THEN], old);
        write_value(pens[NOW], new);
    }
    if (str_equal(buf_str(before), buf_str(after)))
        buf_add_text(after, old == new ? " (changed)" : " (another)");
}
