#pragma once

// ibis's objects over SWIG's accessors. SWIG's own object runtime crashes on NULL and on stale pointers, evaluates
// handles as Tcl, and has no `dump`.

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "swig/tcl_values.h"

namespace ibsh::tcl {

struct ObjectClass {
  struct Field {
    std::string option;  ///< with its dash
    Tcl_ObjCmdProc* get;
    Tcl_ObjCmdProc* set;  ///< null for an embedded struct
  };
  struct Method {
    std::string name;
    Tcl_ObjCmdProc* call;
  };

  std::string name;
  std::vector<Field> fields;
  std::vector<Method> methods;

  /// From a `swig_class`, whose type only the generated code has.
  template <class SwigClass>
  static ObjectClass from(const SwigClass& generated) {
    ObjectClass result{generated.name};
    for (const auto* field = generated.attributes; field->name != nullptr; ++field) {
      result.fields.push_back({field->name, field->getmethod, field->setmethod});
    }
    for (const auto* method = generated.methods; method->name != nullptr; ++method)
      result.methods.push_back({method->name, method->method});
    return result;
  }
};

/// One interpreter's classes, and the handles that it has given out. No text from a script is ever used as a pointer.
class Objects {
 public:
  /// Creates the class command, and makes the flat setters return the value as it reads back.
  void define_class(Tcl_Interp* interp, ObjectClass object_class);

  /// Creates the command `name` for storage that outlives the interpreter's commands.
  void define_object(Tcl_Interp* interp, const std::string& name, std::string_view class_name, void* storage);

  /// The same with storage of its own, which starts as zeros.
  template <class Layout>
  void define_object(Tcl_Interp* interp, const std::string& name, std::string_view class_name) {
    define_object(interp, name, class_name, storage_.emplace_back(std::make_shared<Layout>()).get());
  }

  /// The class that a flat accessor or method belongs to; empty if none.
  std::string_view class_of(std::string_view command) const;

  enum class Owner { interpreter, script };
  /// Zeros, for a record.
  std::span<std::uint8_t> allocate(std::size_t size, Owner owner);
  /// Frees a script's record, and forgets every handle into it. Fails for any other storage.
  void release(void* storage);
  /// Gives storage a handle such as `nr:23`. No number is used twice.
  std::string number(void* storage, std::string_view class_name, std::string_view prefix);

  /// The handle that the storage has, or else a new one that looks like a pointer.
  Tcl_Obj* make_handle(void* storage, std::string_view class_name);
  /// Null unless `handle` was given out for that class.
  void* find(Tcl_Obj* handle, std::string_view class_name) const;

 private:
  struct Entry {
    void* storage;
    std::string class_name;
  };
  struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  struct Block {
    std::vector<std::uint8_t> bytes;
    Owner owner;
  };

  const std::string& add(std::string handle, void* storage, std::string_view class_name);

  std::deque<ObjectClass> classes_;
  std::unordered_map<std::string, Entry, TextHash, std::equal_to<>> handles_;
  std::vector<std::shared_ptr<void>> storage_;
  std::multimap<const void*, std::string> handles_by_storage_;
  std::unordered_map<const void*, Block> blocks_;
  std::uint64_t last_number_ = 0;
};

/// For a typemap: the storage behind an argument of `command`. Null, with an error in `interp`, for a bad handle.
void* take_object(Tcl_Interp* interp, const char* command, int argument, Tcl_Obj* handle, std::string_view class_name);

}  // namespace ibsh::tcl
