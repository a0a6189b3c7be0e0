"""What a job's figures suggest. Each rule is silent unless they support it."""

from collections.abc import Iterator

from hadoop_lab.report.history import Job

ENOUGH_RECORDS = 1000
MANY_FILES = 20
SMALL_FILE_BYTES = 1 << 20


def for_job(job: Job) -> list[str]:
    rules = (_combiner, _large_key, _uneven_reducers, _idle_reducers, _small_files, _retries)
    return [text for rule in rules for text in rule(job)]


def _combiner(job: Job) -> Iterator[str]:
    values, keys = job.count("REDUCE_INPUT_RECORDS"), job.count("REDUCE_INPUT_GROUPS")
    at_most = keys * job.summary["mapsTotal"]  # one record for each key and map task
    sums_up = job.count("REDUCE_OUTPUT_RECORDS") <= keys
    is_worthwhile = values >= max(ENOUGH_RECORDS, 2 * at_most)
    if keys and sums_up and is_worthwhile and not job.count("COMBINE_INPUT_RECORDS"):
        yield (
            f"Add a combiner. The shuffle carried {values:,} values for {keys:,} keys; if they can "
            f"be added up in stages, it would carry about {at_most:,} at most."
        )


def _largest_key(job: Job) -> tuple[float, str]:
    """Its share of all values. Without a count, the mean of a reducer's keys is a lower bound."""
    total = sum(reducer.values for reducer in job.reducers)
    if total < ENOUGH_RECORDS // 10 or sum(reducer.keys for reducer in job.reducers) < 3:
        return 0, ""
    size, reducer = max(
        ((it.most_values or it.values / it.keys, it) for it in job.reducers if it.keys),
        key=lambda pair: pair[0],
    )
    name = f"One key, {reducer.largest_key}," if reducer.largest_key else "One key"
    bound = "" if reducer.most_values or reducer.keys == 1 else "at least "
    return size / total, f"{name} holds {bound}{size / total:.0%} of the values"


def _large_key(job: Job) -> Iterator[str]:
    share, fact = _largest_key(job)
    if share >= 0.5:
        yield (
            f"{fact}. They all go to one reducer, however many there are. Combine them in the "
            "mappers, or spread the key over several and merge those in a second step."
        )


def _uneven_reducers(job: Job) -> Iterator[str]:
    total = sum(reducer.values for reducer in job.reducers)
    if len(job.reducers) > 1 and total >= ENOUGH_RECORDS and _largest_key(job)[0] < 0.5:
        busiest = max(job.reducers, key=lambda reducer: reducer.values)
        if busiest.values / total >= min(0.75, 2 / len(job.reducers)):
            yield (
                f"Reducer {busiest.number} got {busiest.values / total:.0%} of the values, in "
                f"{busiest.keys:,} keys, and the job waits for it. Look at the partitioner, and "
                "for a few large keys."
            )


def _idle_reducers(job: Job) -> Iterator[str]:
    idle = sum(not reducer.keys for reducer in job.reducers)
    if idle and len(job.reducers) > 1:
        yield f"{idle:,} of {len(job.reducers):,} reducers got no key. Fewer would do."


def _small_files(job: Job) -> Iterator[str]:
    read = job.count("BYTES_READ")
    if job.input_files >= MANY_FILES and 0 < read < job.input_files * SMALL_FILE_BYTES:
        yield (
            f"Too many small files: {job.input_files:,}, of {read // job.input_files:,} bytes on "
            f"average, read by {job.summary['mapsTotal']:,} map task(s). Each costs the NameNode "
            "memory, and the job an open. Join them before the upload: cat * | hdfs dfs -put - all"
        )


def _retries(job: Job) -> Iterator[str]:
    failed = [attempt for attempt in job.attempts if attempt.state == "FAILED"]
    if failed and job.summary["state"] == "SUCCEEDED":
        cause = failed[0].diagnostics.strip().partition("\n")[0]
        yield f"{len(failed):,} attempt(s) failed and were run again. The first: {cause}"
