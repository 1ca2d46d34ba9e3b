# The JSON and the numbers of a binary glTF, packed as Pegbar packs them.

const Port = preload("port.gd")

const MAGIC = 0x46546C67
const FILE_LENGTH_AT = 8
const JSON_AT = 20
const CHUNK_HEADER = 8
const UNSIGNED_SHORT = 5123
const WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}

# Null unless the file is a whole binary glTF.
var json

var _stream = StreamPeerBuffer.new()
var _buffer_at


func _init(path):
	_stream.data_array = Port.read_file(path)
	if _stream.get_size() < JSON_AT or _stream.get_u32() != MAGIC:
		return
	_stream.seek(FILE_LENGTH_AT)
	if _stream.get_u32() > _stream.get_size():
		return
	var length = _stream.get_u32()
	_stream.seek(JSON_AT)
	json = Port.decode_json(_stream.get_utf8_string(length))
	_buffer_at = JSON_AT + length + CHUNK_HEADER


func view_bytes(view):
	_seek(view, 0)
	return _stream.get_data(int(json.bufferViews[int(view)].byteLength))[1]


func integers(index):
	var accessor = json.accessors[int(index)]
	var is_short = int(accessor.componentType) == UNSIGNED_SHORT
	var numbers = []
	_seek(accessor.bufferView, accessor.get("byteOffset", 0))
	for _i in int(accessor.count) * WIDTHS[accessor.type]:
		numbers.append(_stream.get_u16() if is_short else _stream.get_u32())
	return numbers


# A packed array of floats, or of vectors if `width` is 2 or 3.
func floats(index, width = 1):
	var accessor = json.accessors[int(index)]
	var count = int(accessor.count) * WIDTHS[accessor.type]
	_seek(accessor.bufferView, accessor.get("byteOffset", 0))
	# With this header the bytes are a serialised array, which Godot reads far faster than a script can.
	var packed = StreamPeerBuffer.new()
	for number in [8 + 4 * count, Port.FLOAT_ARRAY_TYPES[width], count / width]:
		packed.put_32(number)
	packed.put_data(_stream.get_data(4 * count)[1])
	packed.seek(0)
	return packed.get_var()


func _seek(view, offset):
	_stream.seek(_buffer_at + int(json.bufferViews[int(view)].get("byteOffset", 0) + offset))
