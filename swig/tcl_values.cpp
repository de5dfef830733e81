#include "swig/tcl_values.h"

#include <algorithm>
#include <limits>
#include <map>

#include "base/error.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace ibsh::tcl {
namespace {

/// An int in Tcl 8, and wider in Tcl 9.
using Size = decltype(Tcl_Obj::length);

/// Tcl 8's own form differs from UTF-8 for NUL and beyond the first plane.
std::string convert(std::string_view text, decltype(&*Tcl_ExternalToUtfDString) conversion) {
  Tcl_Encoding utf8 = Tcl_GetEncoding(nullptr, "utf-8");
  Tcl_DString converted;
  conversion(utf8, text.data(), static_cast<Size>(text.size()), &converted);
  std::string result(Tcl_DStringValue(&converted), static_cast<std::size_t>(Tcl_DStringLength(&converted)));
  Tcl_DStringFree(&converted);
  Tcl_FreeEncoding(utf8);
  return result;
}

Tcl_Obj* make_number(std::uint64_t number) {
  if (number > std::numeric_limits<Tcl_WideInt>::max()) return make_text(std::to_string(number));
  return Tcl_NewWideIntObj(static_cast<Tcl_WideInt>(number));
}

/// The rows of a table share one Tcl value for each key.
using SharedKeys = std::map<std::string_view, Held>;

Tcl_Obj* make_value(const Value& value, SharedKeys& keys);

void fill(Tcl_Obj* result, const Value& value, SharedKeys& keys) {
  if (const auto* list = value.as<List>()) {
    for (const Value& item : *list) Tcl_ListObjAppendElement(nullptr, result, make_value(item, keys));
  } else if (const auto* record = value.as<Record>()) {
    for (const Member& member : *record) {
      if (member.value.is_unknown()) continue;
      auto key = keys.find(member.key);
      if (key == keys.end()) key = keys.try_emplace(member.key, make_text(member.key)).first;
      Tcl_DictObjPut(nullptr, result, key->second.get(), make_value(member.value, keys));
    }
  }
}

Tcl_Obj* make_value(const Value& value, SharedKeys& keys) {
  stop_point();
  if (const auto* flag = value.as<bool>()) return make_number(*flag ? 1 : 0);
  if (const auto* count = value.as<std::uint64_t>()) return make_number(*count);
  if (const auto* real = value.as<double>()) return Tcl_NewDoubleObj(*real);
  if (const auto* text = value.as<std::string>()) return make_text(*text);
  Tcl_Obj* result = Tcl_NewObj();
  try {
    fill(result, value, keys);
  } catch (const Error&) {
    const Held freed(result);
    throw;
  }
  return result;
}

}  // namespace

Tcl_Obj* make_text(std::string_view utf8) {
  const std::string own = convert(utf8, Tcl_ExternalToUtfDString);
  return Tcl_NewStringObj(own.data(), static_cast<Size>(own.size()));
}

std::string text_of(Tcl_Obj* object) { return convert(view_of(object), Tcl_UtfToExternalDString); }

std::string_view view_of(Tcl_Obj* object) {
  Size length = 0;
  const char* bytes = Tcl_GetStringFromObj(object, &length);
  return {bytes, static_cast<std::size_t>(length)};
}

std::span<Tcl_Obj* const> elements_of(Tcl_Obj* list) {
  Size count = 0;
  Tcl_Obj** elements = nullptr;
  if (Tcl_ListObjGetElements(nullptr, list, &count, &elements) != TCL_OK)
    fail(ErrorKind::value, "{} is not a list", quote(view_of(list)));
  return {elements, static_cast<std::size_t>(count)};
}

std::vector<std::string> texts_of(std::span<Tcl_Obj* const> objects) {
  std::vector<std::string> texts(objects.size());
  std::ranges::transform(objects, texts.begin(), text_of);
  return texts;
}

Tcl_Obj* make_list(std::span<const std::string> words) { return make_value(List(words.begin(), words.end())); }

Tcl_Obj* make_value(const Value& value) {
  SharedKeys keys;
  return make_value(value, keys);
}

int raise(Tcl_Interp* interp, const std::exception& exception) {
  const auto* error = dynamic_cast<const Error*>(&exception);
  Tcl_SetObjResult(interp, make_text(exception.what()));
  Tcl_SetObjErrorCode(interp, make_value(List{"IBSH", error != nullptr ? to_string(error->kind()) : "INTERNAL"}));
  return TCL_ERROR;
}

}  // namespace ibsh::tcl
