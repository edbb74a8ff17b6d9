"""Count the references to arrays that compiled code makes, without locking.

Numba's counts are atomic, which costs more than most short functions do. Ours need not be, since a
call returns only numbers, so no array that it makes is ever seen by another thread.
See "Notes on Numba Runtime" in Numba's manual.
"""

from contextlib import suppress
from typing import Any

from llvmlite import binding

COUNTING = """
declare void @NRT_MemInfo_call_dtor(ptr)

define void @rlteach_count(ptr %owner, i64 %change) {
  %none = icmp eq ptr %owner, null
  br i1 %none, label %done, label %count
count:
  %old = load i64, ptr %owner
  %new = add i64 %old, %change
  store i64 %new, ptr %owner
  %dropped = icmp slt i64 %change, 0
  %zero = icmp eq i64 %new, 0
  %last = and i1 %dropped, %zero
  br i1 %last, label %free, label %done
free:
  call void @NRT_MemInfo_call_dtor(ptr %owner)
  br label %done
done:
  ret void
}

define void @rlteach_incref(ptr %owner) {
  call void @rlteach_count(ptr %owner, i64 1)
  ret void
}

define void @rlteach_decref(ptr %owner) {
  call void @rlteach_count(ptr %owner, i64 -1)
  ret void
}
"""


def count_without_locks(library: Any) -> None:
    """Applies to the functions that the library holds so far."""
    for verb in ("incref", "decref"):
        with suppress(NameError):  # it is not used
            library.get_function(f"NRT_{verb}").name = f"rlteach_{verb}"
    library.add_llvm_module(binding.parse_assembly(COUNTING))
    for name in ("count", "incref", "decref"):
        library.get_function(f"rlteach_{name}").linkage = "internal"
