"""A planted leak of every kind: how to set it up, how to cause it, and what notices it."""

from typing import NamedTuple


class Leak(NamedTuple):
    setup: str  # at the top level of the module `app`
    cause: str  # these two run with app's globals
    clean: str
    path: str
    values: tuple = ()  # before and after
    undoable: bool = True


PREAMBLE = """
import array, asyncio, collections, contextvars, csv, decimal, enum, functools, gc, io, itertools
import json, locale, logging, os, random, signal, socket, sqlite3, sys, threading, time, types
import warnings, weakref
from unittest import mock
"""

GLOBALS = [
    Leak("flag = 0", "flag = 1", "flag == 0", "app.flag", ("0", "1")),
    Leak("gone = 1.5", "del gone", "gone", "app.gone", ("1.5", "<unset>")),
    Leak("NEST = {'a': [{'b': False}]}", "NEST['a'][0]['b'] = True", "not NEST['a'][0]['b']",
         "app.NEST['a'][0]['b']", ("False", "True")),
    Leak("LIST = [1]", "LIST.append('x')", "LIST == [1]", "app.LIST", ("[1]", "[1, 'x']")),
    Leak("LONG = list(range(10**5))", "LONG.insert(500, None)", "len(LONG) == 10**5", "app.LONG",
         ("[...]", "[..., None, ...]")),
    Leak("WIDE = {}", "WIDE.update(dict.fromkeys(range(10**4)))", "not WIDE", "app.WIDE"),
    Leak("SET = set()", "SET.add(3)", "not SET", "app.SET", ("set()", "{3}")),
    Leak("RING = collections.deque([1, 2])", "RING.rotate()", "RING[0] == 1", "app.RING",
         ("deque([1, 2])", "deque([2, 1])")),
    Leak("ORDER = collections.OrderedDict(a=1, b=2)", "ORDER.move_to_end('a')",
         "list(ORDER) == ['a', 'b']", "app.ORDER"),
    Leak("TALLY = collections.defaultdict(int)", "TALLY['n']", "not TALLY", "app.TALLY['n']"),
    Leak("LOOP = {}; LOOP['self'] = [LOOP]", "LOOP['n'] = LOOP", "len(LOOP) == 1", "app.LOOP['n']"),
    Leak("class Counted: n = 0", "Counted.n += 1", "Counted().n == 0", "app.Counted.n", ("0", "1")),
    Leak("class Plain: pass\nplain = Plain()", "plain.x = mock.Mock()", "not vars(plain)",
         "app.plain.x", ("<unset>", "<Mock>")),
    Leak("class Slim: __slots__ = ('x', '__y')\nslim = Slim()", "slim.x = b'x'",
         "not hasattr(slim, 'x')", "app.slim.x", ("<unset>", "b'x'")),
    Leak("class Old: pass\nclass New: pass\nturned = Old()", "turned.__class__ = New",
         "type(turned) is Old", "app.turned.__class__", ("<class Old>", "<class New>")),
    Leak("space = types.SimpleNamespace(a=1)", "space.a = 2", "space.a == 1", "app.space.a"),
    Leak("Mode = enum.Enum('Mode', 'ON OFF'); mode = Mode.ON", "mode = Mode.OFF",
         "mode is Mode.ON", "app.mode", ("Mode.ON", "Mode.OFF")),
    Leak("class Conf:\n def __init__(self, n): self.same, self.n = 0, n\nconf = Conf(1)",
         "conf = Conf(2)", "conf.n == 1", "app.conf", ("<Conf n=1>", "<Conf n=2>")),
]  # fmt: skip

FUNCTIONS = [
    Leak("def make(n=0):\n def tick():\n  nonlocal n\n  n += 1\n  return n\n return tick\n"
         "tick = make()", "tick()", "tick() == 1", "app.tick.__closure__['n']", ("0", "1")),
    Leak("def keep(seen=[]):\n seen.append(1)\n return seen", "keep()", "keep() == [1]",
         "app.keep.__defaults__[0]", ("[]", "[1]")),
    Leak("def note(*, log={}): return log", "note()['a'] = 1", "not note()",
         "app.note.__kwdefaults__['log']['a']"),
    Leak("def marked(): pass", "marked.calls = 1", "not vars(marked)", "app.marked.calls"),
    Leak("class Util:\n @staticmethod\n def f(box=[]): return box", "Util.f().append(1)",
         "not Util.f()", "app.Util.f.__func__.__defaults__[0]"),
    Leak("push = [].append", "push(1)", "not push.__self__", "app.push.__self__"),
    Leak("part = functools.partial(len, [])", "part.args[0].append(1)", "not part()",
         "app.part.args[0]"),
    Leak("view = types.MappingProxyType({'a': []})", "view['a'].append(1)", "not view['a']",
         "app.view['a']"),
    Leak("def real(): return 1", "mock.patch('app.real').start()", "real() == 1", "app.real",
         ("<function real>", "<MagicMock>")),
    Leak("", "mock.patch('json.dumps').start()", "json.dumps(1) == '1'", "json.dumps"),
]  # fmt: skip

HELD_IN_C = [
    Leak("@functools.lru_cache\ndef load(): return {}", "load()['a'] = 1", "not load()",
         "app.load.cache_info().currsize", ("0", "1")),
    Leak("@functools.cache\ndef warm(): return []\nwarm()", "warm().append(1)", "not warm()",
         "app.warm.<inside>", ("[]", "[1]")),
    Leak("dice = random.Random(1)", "dice.random()", "dice.random() == random.Random(1).random()",
         "app.dice.getstate()"),
    Leak("user = contextvars.ContextVar('user')", "user.set('ann')", "user.get(None) is None",
         "app.user.get()", ("<unset>", "'ann'")),
    Leak("local = threading.local()", "local.x = 1", "not vars(local)", "app.local.x"),
    Leak("lock = threading.Lock()", "lock.acquire()", "not lock.locked()", "app.lock.locked()"),
    Leak("raw = bytearray(b'a')", "raw += b'b'", "raw == b'a'", "app.raw", ("b'a'", "b'ab'")),
    Leak("numbers = array.array('b')", "numbers.append(1)", "not numbers", "app.numbers.tobytes()"),
    Leak("text = io.StringIO('abc')", "text.read()", "text.read()", "app.text.getvalue()"),
    Leak("ids = itertools.count(1)", "next(ids)", "next(ids) == 1", "app.ids", ("1", "2")),
    Leak("take = itertools.count().__next__", "take()", "take() == 0", "app.take.__self__"),
    Leak("rest = iter([1, 2, 3])", "next(rest)", "next(rest) == 1", "app.rest.__length_hint__()"),
    Leak("money = decimal.Context()", "money.prec = 2", "money.prec == 28", "app.money.prec"),
    Leak("db = sqlite3.connect(':memory:'); db.execute('create table t(a)')",
         "db.execute('insert into t values (1)')", "not db.execute('select * from t').fetchall()",
         "app.db.in_transaction"),
]  # fmt: skip

PROCESS = [
    Leak("", "os.environ['PLANTED'] = 'yes'", "'PLANTED' not in os.environ",
         "os.environ['PLANTED']", ("<unset>", "<withheld>")),
    Leak("", "os.putenv('PUT', 'yes')", "os.system('test -z $PUT') == 0", "os.putenv()"),
    Leak("HERE = os.getcwd()", "os.chdir('/')", "os.getcwd() == HERE", "os.getcwd()"),
    Leak("", "os.umask(0o123)", "os.umask(0o22) != 0o123", "os.umask()"),
    Leak("", "sys.path.append('/planted')", "'/planted' not in sys.path", "sys.path"),
    Leak("", "sys.modules['fake'] = mock.Mock()", "'fake' not in sys.modules",
         "sys.modules['fake']", ("<unset>", "<Mock>")),
    Leak("", "warnings.simplefilter('error', BytesWarning)",
         "not warnings.warn('w', BytesWarning)", "warnings.filters"),
    Leak("", "signal.signal(signal.SIGUSR1, print)", "not signal.getsignal(signal.SIGUSR1)",
         "signal.getsignal(SIGUSR1)", ("'SIG_DFL'", "<function print>")),
    Leak("", "locale.setlocale(locale.LC_NUMERIC, 'C.UTF-8')",
         "locale.setlocale(locale.LC_NUMERIC) == 'C'", "locale.setlocale(LC_ALL)"),
    Leak("", "os.environ['TZ'] = 'XXX-5:07'; time.tzset()", "time.localtime(0).tm_min != 7",
         "os.environ['TZ']"),
    Leak("", "decimal.getcontext().prec = 3", "len(str(decimal.Decimal(1) / 3)) == 30",
         "decimal.getcontext().prec", ("28", "3")),
    Leak("", "decimal.getcontext().traps[decimal.FloatOperation] = True",
         "decimal.Decimal(0.5)", "decimal.getcontext().traps"),
    Leak("", "sys.setrecursionlimit(777)", "sys.getrecursionlimit() != 777",
         "sys.getrecursionlimit()", ("1000", "777")),
    Leak("", "gc.disable()", "gc.isenabled()", "gc.isenabled()", ("True", "False")),
    Leak("", "socket.setdefaulttimeout(9)", "socket.getdefaulttimeout() is None",
         "socket.getdefaulttimeout()", ("None", "9.0")),
    Leak("", "csv.field_size_limit(5)", "csv.field_size_limit() > 5", "csv.field_size_limit()"),
    Leak("", "csv.register_dialect('mine')", "'mine' not in csv.list_dialects()",
         "_csv._dialects['mine']"),
    Leak("log = logging.getLogger('old')", "log.setLevel(50); log.error('')",
         "log.isEnabledFor(40)", "logging.getLogger('old').level", ("0", "50")),
    Leak("", "logging.getLogger('new').propagate = False", "logging.getLogger('new').propagate",
         "logging.getLogger('new').propagate", ("True", "False")),
]  # fmt: skip

LASTING = [
    Leak("", "threading.Thread(target=time.sleep, args=[99], name='idler', daemon=True).start()",
         "threading.active_count() == 1", "threading.enumerate()", ("()", "('idler',)"), False),
    Leak("serial = (n for n in range(9)); next(serial)", "next(serial)", "next(serial) == 1",
         "app.serial", (), False),
]  # fmt: skip
