import click

from hadoop_lab import output
from hadoop_lab.cli import _options
from hadoop_lab.cluster.plan.home import Home


@click.command()
@_options.properties("A job's property, such as a split size.")
@click.argument("path")
def command(properties: dict[str, str], path: str) -> None:
    """Show an HDFS file's blocks, their replicas or parity by node, and a job's splits."""
    from hadoop_lab import blocks
    from hadoop_lab.cluster.node import web

    home = Home()
    with web.needing_answers():
        files = blocks.files_at(home, path)
        found = {file.path: blocks.blocks_of(home, file.path) for file in files}
        striped = {
            path: (policy["name"], list(blocks.stripes_of(home, path, policy)))
            for path in found
            if (policy := blocks.policy_of(home, path))
        }
    for file in files:
        count = len(found[file.path])
        if file.path in striped:
            name, stripes = striped[file.path]
            stored = sum(it.length for it in stripes)
            output.result(
                f"{file.path}: {file.size:,} bytes, {count} block group(s) of {name}, "
                f"{stored:,} bytes with parity"
            )
            heads = ("Group", "Id", "Holds", "Bytes", "Node")
            rows = [
                (str(it.group), it.name, it.holds, f"{it.length:,}", ", ".join(it.nodes) or "NONE")
                for it in stripes
            ]
        else:
            output.result(
                f"{file.path}: {file.size:,} bytes, {count} block(s) of {file.block_size:,}"
            )
            heads = ("Block", "Id", "From byte", "Bytes", "Replicas")
            rows = [
                (
                    str(n),
                    it.name,
                    f"{it.offset:,}",
                    f"{it.length:,}",
                    ", ".join(it.replicas) or "NONE",
                )
                for n, it in enumerate(found[file.path])
            ]
        output.table(heads, rows)
        output.result("")

    def touched(path: str, offset: int, length: int) -> str:
        spans = ((n, it.offset, it.offset + it.length) for n, it in enumerate(found[path]))
        return ", ".join(
            str(n) for n, start, end in spans if start < offset + length and offset < end
        )

    planned = blocks.pydoop_splits(home, files, properties)
    output.result(f"hlab run would start {len(planned)} map task(s):")
    rows = [
        (
            str(n),
            it.name,
            f"{it.offset:,}",
            f"{it.length:,}",
            touched(it.path, it.offset, it.length),
        )
        for n, split in enumerate(planned)
        for it in split
    ]
    output.table(("Map", "File", "From byte", "Bytes", "Blocks"), rows)
    output.result(f"A Java job would start {blocks.java_split_count(home, files, properties)}.")
