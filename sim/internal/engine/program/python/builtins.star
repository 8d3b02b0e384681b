# Python's built-in functions that Starlark lacks. map and filter return lists.

def map(function, *iterables):
    return [function(*items) for items in zip(*iterables)]

def filter(function, iterable):
    return [item for item in iterable if (function or bool)(item)]

def _number(value):
    return int(value) if type(value) == "bool" else value

def sum(iterable, start = 0):
    total = start
    for item in iterable:
        total = total + _number(item)
    return total

def divmod(a, b):
    return a // b, a % b

def pow(base, exp):
    if type(exp) != "int":
        fail("pow takes only a whole exponent here; use math.pow")
    result = 1
    for _ in range(abs(exp)):
        result *= base
    return result if exp >= 0 else 1 / result

_TYPES = {bool: ["bool"], int: ["int", "bool"], float: ["float"], str: ["string"], bytes: ["bytes"], list: ["list"], tuple: ["tuple"], dict: ["dict"], set: ["set"]}

def isinstance(value, kinds):
    return any([type(value) in _TYPES[kind] for kind in (kinds if type(kinds) == "tuple" else [kinds])])

def first(items, *default):
    if not items and not default:
        fail("next found no item; give it a default, as in next((…), None)")
    return (items or default)[0]
