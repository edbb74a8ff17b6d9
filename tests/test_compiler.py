"""Each operation gives Python's result or Python's error, and the ordinary ones stay compiled."""

import pytest

from tests.both_ways import why_plain

# Several to a function, since each function takes a moment to compile.
ORDINARY = {
    "numbers": "return -7 // 2, -7 % 3, 7.5 % -2, -7.5 // 2, 3 ** self.n, self.x ** -2, self.n / 2",
    "bits": "return self.n << 4, -self.n >> 1, ~self.n, self.n & 6, self.flag ^ True, 1 - self.flag",
    "rounding": "return round(2.5), round(self.x), int(-self.x), math.floor(-self.x), abs(-self.n)",
    "math": "return math.exp(self.x), math.log(self.n), math.sqrt(self.n), math.exp(-math.inf)",
    "NaN": "x = math.nan * self.x\nreturn max(x, 1.0), max(1.0, x), min(x, 0, 1), x != x, bool(x)",
    "ints among floats": "future = 0 if self.flag else self.x\nreturn future + 1, max(0, self.x)",
    "fields": "self.n += 1\nself.x = 0\nself.flag = self.n > 9\nself.scale *= 2\nTABLE[1] = PAIR[1]",
    "methods": "return self.plus(1), self.plus(b=1, a=2), self.double, Box.plus(self, 1), self.half(3)",
    "reductions": "v = self.v\nreturn v.max(), v.argmax(), v.mean(), sum(self.mask), np.argmin(v)",
    "arrays": "return np.argmax(self.v + 1 / np.sqrt(self.k + 1)), (self.v * self.k).sum()",
    "in place": "self.v *= 0.5\nself.v[1:] += self.v[:-1]\nself.m[0] += self.v\nself.k += 1",
    "slices": "self.v[1:] = self.v[:-1]\nself.m[:, 1] = 0\nself.k[0] = -2.7\nreturn self.m[-1, -1]",
    "fancy": "self.v[self.mask] = 0\nself.k[self.k] = 1\nreturn sum(self.v[self.k]), len(self.v[self.mask])",
    "products": "return self.v @ self.v, (self.m @ self.v)[1], np.dot(self.v[:2], self.m)[3]",
    "single precision": "x = float(np.float32(self.x / 3))\nreturn x * x == np.float64(x) * x, self.k @ self.k",
    "lists": "best = [a for a in range(4) if self.v[a] == max(self.v)]\nbest.append(0)\nreturn sum(best)",
    "arrays from numbers": "self.x *= 2\np = self.mask * (1 - self.x) + np.full(4, self.x)\nreturn p @ np.array([self.half(a) for a in range(4)])",
    "rows": "self.m[:] = self.m[::-1]\nself.m[0] = np.eye(4)[1]\nself.m[:] = self.v + self.m[0]\nreturn np.searchsorted(self.v[1:], 4)",
    "a comprehension's variable": "a, t = 7, 0\nfor _ in range(2):\n    t += sum([a * b for a in range(3) for b in self.k])\nreturn a, t",
    "loops": "t = 0.0\nfor i in reversed(range(1, 9, 3)):\n    t = 2 * t + i\n"
    "for i, (x, k) in enumerate(zip(self.v, self.k)):\n    t += i * x * k\nreturn t, i",
    "assigned in time": "for a in range(4):\n    if self.v[a] > 2:\n        best = a\nreturn best",
    "tests": "return self.n in (1, 3), self.n in range(3), self.nothing is None, self.m.shape == (2, 4)",
    "a message not reached": 'if self.n < 0:\n    print(f"{self.x:.2f}")\nassert self.n, f"{self.n!r}"',
    "whole draws": "r = self.rng\nfor n in range(1, 2**31, 10**6):\n    self.n ^= r.integers(n)\n"
    "return r.integers(-3, 3), r.choice(4), r.choice(self.v), r.choice([4, 5])",
    "weighted draws": "p = self.k / 6\nfor _ in range(200):\n    self.x += self.rng.choice(4, p=p)\n"
    "return self.rng.choice(self.v, p=p)",
    "real draws": "r = self.rng\nreturn r.normal(1, 2), r.uniform(-1, 1), r.exponential(), r.beta(2, 3)",
    "the best at random": "return self.rng.choice(np.flatnonzero(self.v == self.v.max()))",
    "new arrays": "p = np.full(4, self.x / 4)\np[0] += 1\nc = np.zeros(2, dtype=np.int64)\nc[0] = 1.5\n"
    "return p.sum(), c[0], np.where(self.mask, self.v, -np.inf).max(), np.clip(self.x, 0, 0.25)",
}

# Each with some words of the reason that is given.
PYTHONS = {
    "return 2 ** -self.n": "2.0 for 2",
    "x = self.k[0] if self.flag else 0.5\nreturn x ** -1": "negative power",
    "return 10 ** (10 * self.n)": "too large",
    "self.v[0] = 9\nself.rng.random()\nself.n = 2**62\nreturn self.n * 4 % 7": "too large",
    "return (1 << 21 * self.n) % 7": "too large",
    "x = 3 if self.flag else 0.5\nfor _ in range(6):\n    x = x * x\nreturn x % 7": "too large",
    "return (2**53 + self.n - 2) == 2.0**53": "too large",
    "return math.exp(1000 * self.n)": "finite",
    "return math.sqrt(-self.x)": "finite",
    "return math.log(self.n - 3)": "finite",
    "return abs((-self.x) ** 0.5)": "finite",
    "return (self.x * 1e200) ** 2": "finite",
    "return self.v[0] / (self.n - 3)": "by zero",
    "return self.x % (self.n - 3)": "by zero",
    "return int(self.x * math.inf)": "not finite",
    "self.k[0] = math.nan * self.x": "not finite",
    "if self.n > 9:\n    alpha = 0.5\nreturn alpha": "not been given a value",
    "return self.mask[0] + self.mask[2]": "two bools",
    "return ~self.flag": "operator",
    "return sum(self.v[self.k + 1])": "IndexError",
    "self.v[self.k + 1] = 0": "IndexError",
    "self.m[2, :] = 0": "IndexError",
    "return self.v[self.flag].sum()": "not compiled",
    "return self.small[0] * 100 * 100": "dtype=int",
    "self.n += self.x": "0.0, not 0",
    "self.flag = self.n": "in the place of a bool",
    "self.v = self.v + 1": "[:] = ",
    "self.k += self.x": "not compiled",
    "self.new = 1": "start()",
    "self.nothing = 1": "only an object's numbers",
    "x = None if self.flag else 1\nreturn x is None": "None",
    "return self.names[0]": "a dict",
    "return self.text == 'on'": "text",
    "return round(0.155 + self.x, 2)": "round",
    "return factorial(10 * self.n) % 7": "loop",
    "return sum(x for x in self.v)": "square brackets",
    "try:\n    return self.v[9]\nexcept IndexError:\n    return 0": "try",
    "global PAIR\nPAIR = 1": "global",
    "return (lambda: 1)()": "defines a function",
    "np.random.seed(0)\nreturn np.random.rand()": "self.rng",
    "if self.v:\n    return 1": "array",
    "back = reversed(range(3))\nreturn sum(back) + sum(back)": "reversed",
    "x = np.full(2, 0 if self.flag else 0.5)\nx[0] += 0.5\nreturn x[0]": "may be of ints",
    "return self.rng.choice(4, p=self.v)": "raises",
    "return self.rng.integers(self.n - 3)": "raises",
    "return self.plus()": "wrong arguments",
}


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_code_compiles_and_agrees_with_python(name):
    assert why_plain(ORDINARY[name]) == ""


@pytest.mark.parametrize("body", PYTHONS)
def test_what_would_differ_is_left_to_python_with_the_reason(body):
    assert PYTHONS[body] in why_plain(body)


@pytest.mark.parametrize(
    "line", ["y = 2 ** -self.n", "y = self.names[0]", "y = self.rng.integers(0)"]
)
def test_the_reason_names_the_line(line):
    assert f"line 3, `{line}`" in why_plain(f"x = self.plus(1)\n{line}\nreturn x + y")
