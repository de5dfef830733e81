#include "swig/objects.h"

#include "base/text.h"
#include "swig/context.h"
#include "swig/ibis_session.h"

namespace ibsh::tcl {
namespace {

using Words = std::span<Tcl_Obj* const>;

/// The command for one object.
class Instance {
 public:
  Instance(const ObjectClass& object_class, Tcl_Obj* handle) : class_(object_class), handle_(handle) {}

  static void create(Tcl_Interp* interp, const char* name, const ObjectClass& object_class, Tcl_Obj* handle) {
    const auto call = [](ClientData self, Tcl_Interp* caller, int count, Tcl_Obj* const* words) {
      return static_cast<Instance*>(self)->dispatch(caller, Words(words, static_cast<std::size_t>(count)).subspan(1));
    };
    Tcl_CreateObjCommand(interp, name, call, new Instance(object_class, handle),
                         [](ClientData self) { delete static_cast<Instance*>(self); });
  }

 private:
  static int refuse(Tcl_Interp* interp, const std::string& message) {
    return raise(interp, Error(ErrorKind::usage, message));
  }

  int dispatch(Tcl_Interp* interp, Words words) const {
    if (words.empty()) return refuse(interp, fmt::format("{} methods : {{ {}  }}", class_.name, method_names()));
    const std::string_view name = view_of(words[0]);
    const auto abbreviates = [name](std::string_view whole) { return name.size() >= 2 && whole.starts_with(name); };
    if (abbreviates("cget")) return cget(interp, words.subspan(1));
    if (abbreviates("configure")) return configure(interp, words.subspan(1));
    if (abbreviates("dump"))
      return words.size() == 1 ? dump(interp) : refuse(interp, "no parameters are allowed for dump");
    const auto method = std::ranges::find(class_.methods, name, &ObjectClass::Method::name);
    if (method == class_.methods.end())
      return refuse(interp, fmt::format("Invalid Method. Must be {{ {} }}", method_names()));
    return invoke(interp, method->call, words.subspan(1));
  }

  int invoke(Tcl_Interp* interp, Tcl_ObjCmdProc* wrapper, Words arguments = {}) const {
    std::vector<Tcl_Obj*> words(2 + arguments.size(), handle_.get());
    std::ranges::copy(arguments, words.begin() + 2);
    return wrapper(nullptr, interp, static_cast<int>(words.size()), words.data());
  }

  std::string method_names() const {
    std::string names = "dump cget configure";
    for (const auto& method : class_.methods) names += ' ' + method.name;
    return names;
  }

  /// Scripts list an object's fields by catching this message, so its spacing is ibis's.
  std::string field_names(bool only_settable) const {
    std::string names = only_settable ? "{ " : "{ -this ";
    for (const auto& field : class_.fields) {
      if (!only_settable || field.set != nullptr) names += field.option + ' ';
    }
    return names + " }";
  }

  const ObjectClass::Field* find_field(Tcl_Obj* option) const {
    const auto field = std::ranges::find(class_.fields, view_of(option), &ObjectClass::Field::option);
    return field == class_.fields.end() ? nullptr : &*field;
  }

  int cget(Tcl_Interp* interp, Words words) const {
    if (words.size() != 1) return refuse(interp, field_names(false));
    if (view_of(words[0]) == "-this") {
      Tcl_SetObjResult(interp, handle_.get());
      return TCL_OK;
    }
    const auto* field = find_field(words[0]);
    return field != nullptr ? invoke(interp, field->get)
                            : refuse(interp, "Invalid cget option. Must be " + field_names(false));
  }

  int configure(Tcl_Interp* interp, Words words) const {
    if (words.empty() || words.size() % 2 != 0) return refuse(interp, field_names(true));
    for (; !words.empty(); words = words.subspan(2)) {
      const auto* field = find_field(words[0]);
      if (field == nullptr || field->set == nullptr)
        return refuse(interp, "Invalid configure option. Must be " + field_names(true));
      if (invoke(interp, field->set, words.subspan(1, 1)) != TCL_OK || invoke(interp, field->get) != TCL_OK)
        return TCL_ERROR;
    }
    return TCL_OK;
  }

  /// Nothing is quoted, so a table spreads into many words: ibdiagnet indexes dumps that way.
  int dump(Tcl_Interp* interp) const {
    std::string text;
    for (const auto& field : class_.fields) {
      if (invoke(interp, field.get) != TCL_OK) return TCL_ERROR;
      text += fmt::format("{} {} ", field.option, view_of(Tcl_GetObjResult(interp)));
    }
    Tcl_SetObjResult(interp, Tcl_NewStringObj(text.data(), static_cast<int>(text.size())));
    return TCL_OK;
  }

  const ObjectClass& class_;
  Held handle_;
};

/// `CLASS ?NAME? -this HANDLE`
int name_object(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
  return guarded(interp, [&] {
    const auto& object_class = *static_cast<const ObjectClass*>(data);
    if (count < 3 || count > 4 || view_of(words[count - 2]) != "-this")
      fail(ErrorKind::usage, "No constructor available.");
    Tcl_Obj* handle = words[count - 1];
    Tcl_Obj* name = count == 4 ? words[1] : handle;
    if (Context::of(interp).objects.find(handle, object_class.name) == nullptr) {
      fail(ErrorKind::value, "Type error. not a {} object.", object_class.name);
    }
    if (Tcl_GetCommandFromObj(interp, name) != nullptr) fail(ErrorKind::usage, "Object name already exists!");
    Instance::create(interp, Tcl_GetString(name), object_class, handle);
    Tcl_SetObjResult(interp, name);
  });
}

int set_and_read_back(ClientData data, Tcl_Interp* interp, int count, Tcl_Obj* const* words) {
  const auto& field = *static_cast<const ObjectClass::Field*>(data);
  return field.set(nullptr, interp, count, words) == TCL_OK ? field.get(nullptr, interp, 2, words) : TCL_ERROR;
}

}  // namespace

void Objects::define_class(Tcl_Interp* interp, ObjectClass object_class) {
  ObjectClass& kept = classes_.emplace_back(std::move(object_class));
  // ibis lists embedded structs last.
  std::ranges::stable_partition(kept.fields, [](const ObjectClass::Field& field) { return field.set != nullptr; });
  Tcl_CreateObjCommand(interp, kept.name.c_str(), name_object, &kept, nullptr);
  for (ObjectClass::Field& field : kept.fields) {
    if (field.set == nullptr) continue;
    Tcl_CreateObjCommand(interp, fmt::format("{}_{}_set", kept.name, field.option.substr(1)).c_str(), set_and_read_back,
                         &field, nullptr);
  }
}

void Objects::define_object(Tcl_Interp* interp, const std::string& name, std::string_view class_name, void* storage) {
  const auto object_class = std::ranges::find(classes_, class_name, &ObjectClass::name);
  if (object_class == classes_.end()) throw std::logic_error(fmt::format("SWIG generated no class {}", class_name));
  Instance::create(interp, name.c_str(), *object_class, make_handle(storage, class_name));
}

std::string_view Objects::class_of(std::string_view command) const {
  std::string_view longest;
  for (const ObjectClass& each : classes_) {
    // An embedded struct's getter is named like its class, with _get after it.
    const bool is_own =
        command.starts_with(each.name + '_') && (command != each.name + "_get" || !each.methods.empty());
    if (is_own && each.name.size() > longest.size()) longest = each.name;
  }
  return longest;
}

std::span<std::uint8_t> Objects::allocate(std::size_t size, Owner owner) {
  std::vector<std::uint8_t> bytes(size);
  const void* start = bytes.data();
  return blocks_.emplace(start, Block{std::move(bytes), owner}).first->second.bytes;
}

void Objects::release(void* storage) {
  const auto block = blocks_.find(storage);
  if (block == blocks_.end()) fail(ErrorKind::value, "an embedded struct is freed only with its record");
  if (block->second.owner != Owner::script) fail(ErrorKind::value, "a query object cannot be freed");
  const auto first = handles_by_storage_.lower_bound(storage);
  const auto last = handles_by_storage_.upper_bound(&block->second.bytes.back());
  for (auto entry = first; entry != last; ++entry) handles_.erase(entry->second);
  handles_by_storage_.erase(first, last);
  blocks_.erase(block);
}

const std::string& Objects::add(std::string handle, void* storage, std::string_view class_name) {
  handles_.emplace(handle, Entry{storage, std::string(class_name)});
  return handles_by_storage_.emplace(storage, std::move(handle))->second;
}

std::string Objects::number(void* storage, std::string_view class_name, std::string_view prefix) {
  return add(fmt::format("{}:{}", prefix, ++last_number_), storage, class_name);
}

Tcl_Obj* Objects::make_handle(void* storage, std::string_view class_name) {
  const auto [first, last] = handles_by_storage_.equal_range(storage);
  for (auto entry = first; entry != last; ++entry) {
    if (handles_.at(entry->second).class_name == class_name) return make_text(entry->second);
  }
  return make_text(
      add(fmt::format("_{:x}_{}_p", reinterpret_cast<std::uintptr_t>(storage), class_name), storage, class_name));
}

void* Objects::find(Tcl_Obj* handle, std::string_view class_name) const {
  // Scripts pass the result of a `get` as it is, with its trailing space.
  const auto entry = handles_.find(trim(view_of(handle)));
  return entry != handles_.end() && entry->second.class_name == class_name ? entry->second.storage : nullptr;
}

void* take_object(Tcl_Interp* interp, const char* command, int argument, Tcl_Obj* handle, std::string_view class_name) {
  Context& context = Context::of(interp);
  void* storage = context.objects.find(handle, class_name);
  const int code = guarded(interp, [&] {
    if (storage == nullptr) {
      fail(ErrorKind::value, "Type error in argument {} of {}. Expected _{}_p, received {}", argument, command,
           class_name, printable(view_of(handle)));
    }
    if (storage != &context.ibis.options) require_bound(context);
  });
  return code == TCL_OK ? storage : nullptr;
}

}  // namespace ibsh::tcl
