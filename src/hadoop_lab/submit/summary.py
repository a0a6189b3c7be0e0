"""The counters that matter, for the console."""

from hadoop_lab.task.spec import KIT_COUNTERS, TASK_COUNTERS, Counters

_HADOOPS_OWN = ("org.apache.hadoop.", "it.crs4.pydoop.", "Shuffle Errors", KIT_COUNTERS)
_RECORDS = {
    "MAP_INPUT_RECORDS": "Map input records",
    "MAP_OUTPUT_RECORDS": "Map output records",
    "COMBINE_OUTPUT_RECORDS": "Combine output records",
    "REDUCE_INPUT_GROUPS": "Reduce input groups",
    "REDUCE_OUTPUT_RECORDS": "Reduce output records",
}
_ESCAPED = "Records with line breaks escaped"


def describe(counters: Counters, reducers: int) -> list[str]:
    rows = {}
    for name, label in _RECORDS.items():
        value = counters.get((TASK_COUNTERS, name), 0)
        if value or name.startswith("MAP") or (reducers and name.startswith("REDUCE")):
            rows[label] = value
    if escaped := counters.get((KIT_COUNTERS, _ESCAPED)):
        rows[_ESCAPED] = escaped
    for (group, name), value in sorted(counters.items()):
        if not group.startswith(_HADOOPS_OWN):
            rows[f"{group}: {name}"] = value
    width = max(map(len, rows))
    return [f"  {label:<{width}} {value:>13,}" for label, value in rows.items()]
