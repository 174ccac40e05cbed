// The messages that load a program, supply a worker, and take a state out of the engine.
#pragma once

#include "core/ir/split.h"
#include "core/passes/sequence.h"
#include "core/support/hash.h"
#include "core/support/needs.h"
#include "core/user_passes/user_pass.h"

namespace phasewalk {

struct GivenFile {
  std::string name;
  /// Textual IR or bitcode.
  FileData data;
  /// The bundled front end made it.
  bool isCompiled = false;
  MESSAGE_FIELDS(GivenFile, name, data, isCompiled)
};

struct PrepareRequest {
  std::vector<GivenFile> files;
  bool minsize = false;
  std::vector<std::string> exports;
  std::optional<std::string> cpu;
  std::vector<std::string> features;
  /// As -ffunction-sections and -fdata-sections.
  std::optional<bool> functionSections;
  std::optional<bool> dataSections;
  /// Prepares the copy of the program that has line tables.
  std::optional<bool> keepsLines;
  /// Anything else that tells this program from another. It goes into the program's id.
  std::string context;
  MESSAGE_FIELDS(PrepareRequest, files, minsize, exports, cpu, features, functionSections,
                 dataSections, keepsLines, context)
};

struct Prepared {
  /// A hash of the prepared module.
  Hash id;
  std::string triple;
  /// The back end whose module runs its passes. For a triple that has none, it is the first.
  std::string backEnd;
  unsigned instructions = 0;
  /// What loading changed that the user should know of.
  std::vector<std::string> notes;
  /// Whether exported commands must start from `bitcode`, and not from the input.
  bool differsFromInput = false;
  bool isPositionIndependent = false;
  /// Whether each function, and each variable, is put in a section of its own.
  bool hasFunctionSections = false;
  bool hasDataSections = false;
  /// A sentence, if the module alone shows that it cannot be run.
  Nullable<std::string> whyNotRunnable;
  /// The prepared module.
  Bytes bitcode;
  MESSAGE_FIELDS(Prepared, id, triple, backEnd, instructions, notes, differsFromInput,
                 isPositionIndependent, hasFunctionSections, hasDataSections, whyNotRunnable,
                 bitcode)
};

struct OpenRequest {
  FileData bitcode;
  /// The C or C++ that it was compiled from, if any.
  std::string source;
  std::optional<std::vector<PassFile>> passFiles;
  MESSAGE_FIELDS(OpenRequest, bitcode, source, passFiles)
};

struct AssetRequest {
  std::string name;
  FileData data;
  MESSAGE_FIELDS(AssetRequest, name, data)
};

struct HostAnswerRequest {
  /// As in the NeedsHost that this answers.
  std::string question;
  HostAnswer answer;
  MESSAGE_FIELDS(HostAnswerRequest, question, answer)
};

struct TextRequest {
  std::string text;
  MESSAGE_FIELDS(TextRequest, text)
};

struct ExportLineRequest {
  Sequence steps;
  /// The fingerprint of the state that the steps reach.
  Hash expected;
  bool tryShortForm = true;
  /// The file that the command names.
  std::string input;
  MESSAGE_FIELDS(ExportLineRequest, steps, expected, tryShortForm, input)
};

struct ExportedCommand {
  /// Text for LLVM 19's `opt -passes=`. It is null if `opt` lacks one of the steps, as `clang<Oz>`.
  Nullable<std::string> pipeline;
  /// The whole command, quoted for a shell. Where `opt` will not do, it is `phasewalk emit`.
  std::string command;
  /// Whether running the line afresh gave the same code as the steps.
  bool verified = false;
  /// The level that `llc` needs for the same machine code, from 0 to 3.
  int codegenLevel = 2;
  /// The options of LLVM that the steps have set, as `NAME=VALUE`. `llc` needs those too.
  std::vector<std::string> options = {};
  /// The arguments to add to `clang -Oz`, if plain clang can follow the steps.
  std::optional<std::vector<std::string>> flags = std::nullopt;
  MESSAGE_FIELDS(ExportedLine, pipeline, command, verified, codegenLevel, options, flags)
};

enum class FileForm : uint8_t { Ir, Bitcode, Assembly, Object, ForLinking };
SPELLINGS(FileForm, "ll", "bc", "s", "o", "wasm")

struct EmitRequest {
  Sequence steps;
  /// For "wasm" the result is an object file, which the engine then links.
  FileForm form = FileForm::Ir;
  MESSAGE_FIELDS(EmitRequest, steps, form)
};

struct ObjectRequest {
  Bytes object;
  MESSAGE_FIELDS(ObjectRequest, object)
};

struct SymbolSize {
  /// As in the object file.
  std::string name;
  /// As in the source, for C++ and Rust.
  std::string label;
  bool isFunction = false;
  uint64_t bytes = 0;
  MESSAGE_FIELDS(SymbolSize, name, label, isFunction, bytes)
};

struct ObjectContents {
  /// As CodeSizeBytes.
  uint64_t bytes = 0;
  /// Unwind tables, padding and unnamed constants are in `bytes`, but in no symbol.
  std::vector<SymbolSize> symbols;
  MESSAGE_FIELDS(ObjectContents, bytes, symbols)
};

struct CommandsRequest {
  /// Each is a list of words, to be quoted as one line for a shell.
  std::vector<std::vector<std::string>> commands;
  MESSAGE_FIELDS(CommandsRequest, commands)
};

} // namespace phasewalk
