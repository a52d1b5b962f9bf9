"""Checking the whole warehouse, restoring what has an intact copy, and naming the rest."""

from collections.abc import Callable, Sequence

from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.generation import ATTEMPTS, DISCARDS, REPLIES, SERVED_WEIGHTS, TEXTS
from bench_pipeline.tables.registry import LOG_RECORDS
from bench_pipeline.tables.verification import VARIANTS
from bench_pipeline.warehouse import layout
from bench_pipeline.warehouse.damage import Damage, Fault, find_bad_copies, find_damage, is_sound
from bench_pipeline.warehouse.drafts import drafted_dates, open_draft
from bench_pipeline.warehouse.manifests import HEAD
from bench_pipeline.warehouse.parquet import read_file
from bench_pipeline.warehouse.publication import CHAIN_LOCK, abandon_draft
from bench_pipeline.warehouse.store import Warehouse

REMEDY = (
    "Restore them with `bench-pipeline warehouse pull URL`, or from another backup. If they "
    "cannot be restored, record that with `bench-pipeline warehouse write-off --reason TEXT`."
)


def verify(warehouse: Warehouse) -> list[Fault]:
    """Reads every file, and changes none."""
    damage = find_damage(warehouse.root, warehouse.chain, is_thorough=True)
    copies = find_bad_copies(warehouse.root, damage, is_thorough=True)
    return [*damage.open_faults, *copies, *_headless(warehouse, damage), *_unreadable(warehouse)]


def _headless(warehouse: Warehouse, damage: Damage) -> list[Fault]:
    """Without its head, the last manifest could be lost unnoticed."""
    if not damage.chain.head or HEAD in damage.paths or (warehouse.root / HEAD).exists():
        return []
    return [Fault(HEAD, "missing", "copy", spare=damage.chain.places[-1].path)]


def mend(
    warehouse: Warehouse, warn: Callable[[str], None], is_thorough: bool = False
) -> list[Fault]:
    """Returns what is beyond mending here."""
    root = warehouse.root
    with warehouse.lock(CHAIN_LOCK):
        mended = _from_spares(warehouse, warehouse.check_again(is_thorough).faults)
        damage = warehouse.check_again(is_thorough) if mended else warehouse.damage
        mended += _from_spares(warehouse, find_bad_copies(root, damage, is_thorough))
        if damage.chain.head and _headless(warehouse, damage):
            layout.put(root, HEAD, damage.chain.head.encoded())
        for day in drafted_dates(root):
            draft = open_draft(root, day, damage.chain)
            if not draft or not is_sound(root, draft):  # it holds nothing that is paid for
                abandon_draft(warehouse, day)
        damage.remember(root)
    for fault in _unreadable(warehouse, since_ns=damage.trusted_before_ns):
        (root / fault.path).unlink()
        warn(f"{root.name}/{fault.path} was damaged. Run {fault.run_date} again to rebuild it.")
    if mended:
        warn(f"restored from intact copies in the warehouse: {listed(warehouse, mended)}.")
    return damage.open_faults


def require_fit_to_spend(warehouse: Warehouse, faults: Sequence[Fault]) -> None:
    """A loss that only spoils an old night does not stop a new one."""
    vital = {
        each.name for each in (REPLIES, ATTEMPTS, DISCARDS, SERVED_WEIGHTS, VARIANTS, LOG_RECORDS)
    }
    if warehouse.files(ATTEMPTS) or warehouse.files(REPLIES):  # or every text is in a user's file
        vital.add(TEXTS.name)
    if any(fault.path == HEAD or layout.table_of(fault.path) in vital for fault in faults):
        risk = "A run could pay for answers twice or lose track of earlier tries, so none started."
        raise BenchError(f"{lost_in_words(warehouse, faults)} {risk} {REMEDY}")


def is_beyond_mending(fault: Fault) -> bool:
    return not fault.spare and fault.role != "derived"


def remedy_for(fault: Fault) -> str:
    if fault.spare:
        return f"the next run restores it from {fault.spare}"
    return "restore it, or write it off" if is_beyond_mending(fault) else "run its night again"


def lost_in_words(warehouse: Warehouse, faults: Sequence[Fault]) -> str:
    count = counted(len(faults), "file")
    return f"the warehouse has {count} missing or damaged: {listed(warehouse, faults)}."


def listed(warehouse: Warehouse, faults: Sequence[Fault]) -> str:
    """One of each folder comes first, so that a short list still shows what kinds there are."""
    firsts = {fault.path.rpartition("/")[0]: fault for fault in reversed(faults)}.values()
    in_order = dict.fromkeys([*reversed(firsts), *faults])
    return abbreviated([f"{warehouse.root.name}/{fault.path}" for fault in in_order])


def _from_spares(warehouse: Warehouse, faults: Sequence[Fault]) -> list[Fault]:
    mended = []
    for fault in faults:
        if fault.spare:
            layout.put(warehouse.root, fault.path, (warehouse.root / fault.spare).read_bytes())
            mended.append(fault)
    return mended


def _unreadable(warehouse: Warehouse, since_ns: int = 0) -> list[Fault]:
    """Among the tables that are made from other files, and so have no digest."""
    faults = []
    for table in (each for each in TABLES.values() if each.stored_by in ("derived", "log")):
        for day in warehouse.dates(table):
            for path in warehouse.files(table, day):
                try:
                    if path.stat().st_ctime_ns >= since_ns:
                        read_file(table, path)
                except (BenchError, FileNotFoundError):
                    if path.exists():
                        name = path.relative_to(warehouse.root).as_posix()
                        faults.append(Fault(name, "damaged", "derived", day))
    return faults
