"""Records of Java's input and output formats, to and from Python."""

import io
import struct
from collections.abc import Callable, Mapping
from typing import Any

from hadoop_lab.task.spec import ENCODING, JobError
from hadoop_lab.task.text import render_bytes, to_bytes

_AVRO = "pydoop.mapreduce.avro"
_DECODERS: dict[str, Callable[[bytes], Any]] = {
    "org.apache.hadoop.io.LongWritable": lambda data: int.from_bytes(data, "big", signed=True),
}


def _avro_schema(conf: Mapping[str, str], part: str, direction: str) -> Any:
    """The schema of the "key" or "value" in the "input" or "output", if that is Avro."""
    if part[0] not in conf.get(f"{_AVRO}.{direction}", "").lower():
        return None
    import avro.schema  # not pydoop.avrolib, whose import starts a JVM

    name = f"{_AVRO}.{part}.{direction}.schema"
    if name not in conf:
        raise JobError(f"Avro {direction} needs a schema: -D {name}=JSON")
    return avro.schema.Parse(conf[name])


def decoder(conf: Mapping[str, str], part: str, java_class: str) -> Callable[[bytes], Any]:
    """As in Pydoop, types other than LongWritable, Text and Avro arrive as bytes."""
    if (schema := _avro_schema(conf, part, "input")) is None:
        if java_class == "org.apache.hadoop.io.Text":
            encoding = conf.get(ENCODING, "utf-8")
            return lambda data: data.decode(encoding, "surrogateescape")
        return _DECODERS.get(java_class, bytes)
    import avro.io

    reader = avro.io.DatumReader(schema)
    return lambda data: reader.read(avro.io.BinaryDecoder(io.BytesIO(data)))


def encoder(conf: Mapping[str, str], part: str) -> Callable[[Any], bytes]:
    if (schema := _avro_schema(conf, part, "output")) is None:
        return lambda value: render_bytes(value, fields=False)
    import avro.io

    writer = avro.io.DatumWriter(schema)

    def encode(record: Any) -> bytes:
        stream = io.BytesIO()
        writer.write(record, avro.io.BinaryEncoder(stream))
        return stream.getvalue()

    return encode


def file_split_bytes(filename: str, offset: int, length: int) -> bytes:
    """A FileSplit as Java writes it: the name after its variable-length size, then two longs."""
    name = to_bytes(filename)
    width = (len(name).bit_length() + 7) // 8
    size = (
        bytes([len(name)]) if len(name) < 128 else bytes([144 - width]) + len(name).to_bytes(width)
    )
    return size + name + struct.pack(">qq", offset, length)
