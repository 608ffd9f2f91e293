# mypy: disable-error-code="import"
"""The API's message types, as the coordinator itself describes them through gRPC reflection.

So there is no generated code to match a protobuf release, and a problem that this client has never
heard of works like the rest.
"""

import re
import threading
from collections.abc import Callable, Mapping
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.descriptor import FieldDescriptor

from .errors import BadInput

REFLECTION_METHOD = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"


def _class_of(pool: Any, name: str) -> Any:
    descriptor = pool.FindMessageTypeByName(name)
    factory: Any = message_factory
    if hasattr(factory, "GetMessageClass"):
        return factory.GetMessageClass(descriptor)
    return factory.MessageFactory(pool).GetPrototype(descriptor)  # before protobuf 4.22


def _reflection_pool() -> Any:
    """The three fields of reflection.proto that are needed to ask for the rest."""
    field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="reflection.proto", syntax="proto3")
    file.message_type.add(name="Request").field.add(
        name="file_containing_symbol",
        number=4,
        type=field.TYPE_STRING,
        label=field.LABEL_OPTIONAL,
    )
    file.message_type.add(name="Files").field.add(
        name="files", number=1, type=field.TYPE_BYTES, label=field.LABEL_REPEATED
    )
    file.message_type.add(name="Response").field.add(
        name="found",
        number=4,
        type=field.TYPE_MESSAGE,
        type_name=".Files",
        label=field.LABEL_OPTIONAL,
    )
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return pool


class Schema:
    def __init__(self, reflect: Callable[[bytes], bytes]) -> None:
        self._reflect = reflect
        self._reflection = _reflection_pool()
        self._pool: Any = descriptor_pool.DescriptorPool()
        self._loaded: set[str] = set()
        self._classes: dict[str, Any] = {}
        self._lock = threading.Lock()

    def message_class(self, name: str) -> Any:
        """A name without a package is in dragnet.v1."""
        name = name if "." in name else f"dragnet.v1.{name}"
        with self._lock:
            if name not in self._classes:
                self._fetch(name)
                self._classes[name] = _class_of(self._pool, name)
            return self._classes[name]

    def build(self, name: str, fields: Mapping[str, object]) -> Any:
        """Enumerators may be given as words, and None leaves a field unset."""
        cls = self.message_class(name)
        values = {key: value for key, value in fields.items() if value is not None}
        for key, value in values.items():
            field = cls.DESCRIPTOR.fields_by_name.get(key)
            if field is None:
                known = ", ".join(field.name for field in cls.DESCRIPTOR.fields)
                raise BadInput(f"{name} has no field '{key}'; it has: {known}")
            if field.enum_type is not None and isinstance(value, str):
                numbers = {word: number for number, word in _words(field.enum_type).items()}
                if value not in numbers:
                    raise BadInput(f"{key} must be one of {', '.join(numbers)}, not '{value}'")
                values[key] = numbers[value]
            try:
                cls(**{key: values[key]})
            except (TypeError, ValueError) as error:
                raise BadInput(f"{key} cannot be {value!r:.100}: {error}") from None
        return cls(**values)

    def unpack(self, packed: Any) -> dict[str, Any]:
        name = packed.type_url.rpartition("/")[2]
        return to_dict(self.message_class(name).FromString(packed.value))

    def _fetch(self, symbol: str) -> None:
        request = _class_of(self._reflection, "Request")(file_containing_symbol=symbol)
        reply = self._reflect(request.SerializeToString())
        found = _class_of(self._reflection, "Response").FromString(reply).found.files
        if not found:
            raise BadInput(f"the coordinator's build has no {symbol}")
        files = {
            file.name: file for file in map(descriptor_pb2.FileDescriptorProto.FromString, found)
        }

        def load(name: str) -> None:
            if name not in self._loaded:
                for dependency in files[name].dependency:
                    load(dependency)
                self._pool.AddSerializedFile(files[name].SerializeToString())
                self._loaded.add(name)

        for name in files:
            load(name)


def to_dict(message: Any) -> dict[str, Any]:
    """Every field, with None if it is absent. Unlike in protobuf's JSON, counts are ints."""
    return {field.name: _field_value(message, field) for field in message.DESCRIPTOR.fields}


def _field_value(message: Any, field: Any) -> Any:
    value = getattr(message, field.name)
    if isinstance(value, Mapping):
        value_field = field.message_type.fields_by_name["value"]
        return {key: _plain(value_field, one) for key, one in value.items()}
    if hasattr(value, "append"):
        return [_plain(field, one) for one in value]
    has_presence = field.containing_oneof is not None or field.message_type is not None
    return None if has_presence and not message.HasField(field.name) else _plain(field, value)


def _plain(field: Any, value: Any) -> Any:
    if field.type == FieldDescriptor.TYPE_ENUM:
        return _words(field.enum_type).get(value, value)
    return to_dict(value) if field.type == FieldDescriptor.TYPE_MESSAGE else value


def _words(enum: Any) -> dict[int, str]:
    """As the command line has them: "lines" for QUEENS_METHOD_LINES."""
    prefix = re.sub("(?<!^)(?=[A-Z])", "_", enum.name).lower() + "_"
    return {value.number: value.name.lower().removeprefix(prefix) for value in enum.values}
