"""Each of Hadoop's counters, in a line."""

import re

from hadoop_lab.task.spec import KIT_COUNTERS, LARGEST_KEY

MEANINGS = {
    "MAP_INPUT_RECORDS": "Records that mappers read; for text, lines",
    "MAP_OUTPUT_RECORDS": "Records that mappers emitted, before any combiner",
    "MAP_OUTPUT_BYTES": "Size of what mappers handed to the sort",
    "MAP_OUTPUT_MATERIALIZED_BYTES": "Its size on disk, after combining and compression",
    "MAP_SKIPPED_RECORDS": "Bad records that skipping mode left out",
    "SPLIT_RAW_BYTES": "Size of the splits' descriptions, not of their data",
    "COMBINE_INPUT_RECORDS": "Records that combiners read",
    "COMBINE_OUTPUT_RECORDS": "Records that combiners emitted",
    "REDUCE_INPUT_GROUPS": "Distinct keys, and so calls of reduce",
    "REDUCE_INPUT_RECORDS": "Values that reached the reducers",
    "REDUCE_OUTPUT_RECORDS": "Records that reducers emitted",
    "REDUCE_SHUFFLE_BYTES": "Map output that reducers fetched",
    "REDUCE_SKIPPED_GROUPS": "Bad keys that skipping mode left out",
    "REDUCE_SKIPPED_RECORDS": "The values of those keys",
    "SPILLED_RECORDS": "Records written to local disk while sorting, once for each pass",
    "SHUFFLED_MAPS": "Fetches of one map's output by one reducer",
    "FAILED_SHUFFLE": "Fetches that failed and were tried again",
    "MERGED_MAP_OUTPUTS": "Map outputs that reducers merged",
    "GC_TIME_MILLIS": "Milliseconds that tasks' JVMs spent collecting garbage",
    "CPU_MILLISECONDS": "Processor time of all tasks",
    "PHYSICAL_MEMORY_BYTES": "Each task's memory at its end, added up",
    "VIRTUAL_MEMORY_BYTES": "The same for address space, most of which is never used",
    "COMMITTED_HEAP_BYTES": "The same for Java heap",
    "BYTES_READ": "Size of the input",
    "BYTES_WRITTEN": "Size of the output",
    "DATA_LOCAL_MAPS": "Maps that ran on a node that holds their block",
    "RACK_LOCAL_MAPS": "Maps that read their block from another node of the rack",
    "OTHER_LOCAL_MAPS": "Maps that ran elsewhere, or whose input has no place",
    "TOTAL_LAUNCHED_UBERTASKS": "Attempts that ran inside the application master",
    "NUM_UBER_SUBMAPS": "The maps among them",
    "NUM_UBER_SUBREDUCES": "The reduces among them",
    "NUM_FAILED_UBERTASKS": "The failures among them",
    "TASKS_REQ_PREEMPT": "Tasks that the scheduler asked to give way",
    "BAD_ID": "Fetches whose answer named no map attempt",
    "CONNECTION": "Fetches that could not connect",
    "IO_ERROR": "Fetches that broke off",
    "WRONG_LENGTH": "Fetches with an impossible length",
    "WRONG_MAP": "Fetches that brought another map's output",
    "WRONG_REDUCE": "Fetches that brought another reducer's part",
    "Packed records shuffled": "Records that Java sorted; each holds many values of one key",
    "Records with line breaks escaped": "Output records in which a line break became \\n",
    "Tasks with notes": "Tasks that sent a line to the console",
    LARGEST_KEY: "The values of each reducer's largest key, added up",
}
FAMILIES = {
    r"TOTAL_LAUNCHED_(MAP|REDUCE)S": "Attempts started for {0} tasks, retries included",
    r"NUM_(FAILED|KILLED)_(MAP|REDUCE)S": "Attempts at {1} tasks that ended as {0}",
    r"MILLIS_(MAP|REDUCE)S": "Milliseconds that {0} attempts ran",
    r"(?:FALLOW_)?SLOTS_MILLIS_(MAP|REDUCE)S": "The time of {0} attempts, in smallest containers",
    r"VCORES_MILLIS_(MAP|REDUCE)S": "The time of {0} attempts, times their cores",
    r"MB_MILLIS_(MAP|REDUCE)S": "The time of {0} attempts, times their memory in MB",
    r"(MAP|REDUCE)_(PHYSICAL|VIRTUAL)_MEMORY_BYTES_MAX": "The most {1} memory of any {0} task",
    r"(\w+)_BYTES_(READ|WRITTEN)": "Bytes {1} through {0}: paths",
    r"(\w+)_BYTES_READ_EC": "Bytes read from erasure-coded files through {0}: paths",
    r"(\w+)_LARGE_READ_OPS": "Listings of large folders on {0}: paths",
    r"(\w+)_(READ|WRITE)_OPS": "Calls that {1}, such as opens or renames, on {0}: paths",
}


def meaning(group: str, name: str) -> str:
    if not group.startswith(("org.apache.hadoop.", "Shuffle Errors", KIT_COUNTERS)):
        return "The job's own"
    for pattern, line in FAMILIES.items():
        if match := re.fullmatch(pattern, name):
            return line.format(*map(str.lower, match.groups()))
    return MEANINGS.get(name, "")


def title(group: str) -> str:
    """org.apache.hadoop.mapreduce.FileSystemCounter is "File system"."""
    if not group.startswith("org.apache.hadoop."):
        return group
    words = re.findall("[A-Z][a-z]*", group.rpartition(".")[2].removesuffix("Counter"))
    return " ".join(words).capitalize()
