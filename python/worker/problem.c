#include "python/worker/problem.h"

#include "python/worker/settings.h"

static void add_type_name(Buf *out, PyObject *exception) {
    py_add_attribute(out, (PyObject *)Py_TYPE(exception), "__name__");
}

void problem_summarize(Buf *out, PyObject *exception) {
    add_type_name(out, exception);
    buf_add_text(out, ": ");
    py_add_str(out, exception);
}

static PyObject *formatted(PyObject *exception, PyObject *test) {
    static PyObject *formatter, *test_case;
    if (!formatter) {
        test_case = py_import("unittest.case", "TestCase");
        formatter = py_call("unittest.result", "TestResult", "()");
        py_put(formatter, "tb_locals", PyBool_FromLong(settings.flags & WORKER_LOCALS));
    }
    OWNED *traceback = PyException_GetTraceback(exception);
    return PyObject_CallMethod(formatter, "_exc_info_to_string", "(OOO)O", Py_TYPE(exception),
                               exception, traceback ? traceback : Py_None, test ? test : test_case);
}

void problem_format(Buf *out, PyObject *exception, PyObject *test) {
    OWNED *text = formatted(exception, test);
    PyErr_Clear();
    if (text)
        py_add_str(out, text);
    else /* a test has broken what formats tracebacks */
        problem_summarize(out, exception);
}

/* The deepest place in the first file of the user's that the traceback enters. */
static long locate(PyObject *exception, Buf *file) {
    long line = 0;
    OWNED *first_file = NULL;
    OWNED *level = PyException_GetTraceback(exception);
    while (level && level != Py_None) {
        OWNED *frame = py_peek(level, "tb_frame");
        OWNED *globals = py_peek(frame, "f_globals");
        OWNED *code = py_peek(frame, "f_code");
        OWNED *name = py_peek(code, "co_filename");
        bool is_ours = !globals || PyDict_GetItemString(globals, "__unittest");
        if (name && !first_file && !is_ours) {
            py_add_attribute(file, code, "co_filename");
            if (!strstr(buf_text(file), "/lib/python3"))
                first_file = Py_NewRef(name);
            else /* a decorator from a library */
                buf_clear(file);
        }
        if (name && first_file && PyUnicode_Compare(name, first_file) == 0)
            line = py_number(level, "tb_lineno", 0);
        OWNED *passed = level;
        level = py_peek(passed, "tb_next");
    }
    return line;
}

PyObject *problem_report(uint32_t position, Outcome outcome, PyObject *exception, PyObject *test,
                         Str heading) {
    link_end_stray();
    AUTO_BUF Buf type = {0}, message = {0}, text = {0}, file = {0};
    add_type_name(&type, exception);
    py_add_str(&message, exception);
    buf_add_str(&text, heading);
    buf_add_text(&text, heading.length ? "\n" : "");
    size_t start = text.length;
    long line = locate(exception, &file);
    problem_format(&text, exception, test);
    Problem problem = {outcome, buf_str(&type), buf_str(message.length ? &message : &type),
                       buf_str(&text)};
    activity_report(position, problem, str(settings_relative(buf_text(&file))), line);
    return PyUnicode_DecodeUTF8(text.at + start, (Py_ssize_t)(text.length - start), "replace");
}

void problem_report_raised(uint32_t position, PyObject *exception) {
    OWNED *skip = py_import("unittest.case", "SkipTest");
    PyErr_Clear();
    if (!skip || !PyErr_GivenExceptionMatches(exception, skip)) {
        py_try(problem_report(position, OUTCOME_ERROR, exception, NULL, str("")));
        return;
    }
    AUTO_BUF Buf reason = {0};
    py_add_str(&reason, exception);
    activity_report(position, (Problem){OUTCOME_SKIPPED, .message = buf_str(&reason)}, str(""), 0);
}

void problem_report_pending(uint32_t position) {
    OWNED *exception = py_catch();
    if (exception)
        problem_report_raised(position, exception);
}

void problem_report_text(Outcome outcome, const char *type, Str message) {
    activity_report(NO_INDEX, (Problem){outcome, str(type), message}, str(""), 0);
}

void problem_fatal(const char *doing) {
    OWNED *exception = py_catch();
    AUTO_BUF Buf why = {0}, traceback = {0};
    buf_format(&why, "cannot %s", doing);
    if (exception) {
        buf_add_text(&why, ": ");
        problem_summarize(&why, exception);
        problem_format(&traceback, exception, NULL);
    }
    SEND(ON_FATAL, .text = {buf_str(&why), buf_str(&traceback)});
    _exit(2);
}
