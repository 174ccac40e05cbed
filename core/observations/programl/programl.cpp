#include "core/observations/programl/programl.h"

#include "core/observations/programl/value_text.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace phasewalk {
namespace {

using NodeId = unsigned;
constexpr NodeId root = 0;

enum class NodeType : uint8_t { Instruction, Variable, Constant };
enum class Flow : uint8_t { Control, Data, Call };

struct Link {
  Flow flow;
  NodeId source;
  NodeId target;
  unsigned position = 0;
};

/// Writes each node as it is made, and keeps the links, which follow the nodes.
class GraphBuilder {
public:
  GraphBuilder(const Module &module, json::OStream &out) : module(module), text(module), out(out) {}
  std::vector<Link> writeNodes();

private:
  struct Operand {
    NodeId user;
    unsigned position;
  };
  using UsesByValue = MapVector<const Value *, std::vector<Operand>>;
  struct Ends {
    NodeId entry = root;
    std::vector<NodeId> exits;
  };
  /// Data that is linked only at the end of the function, since an operand may be defined after its
  /// use.
  struct Body {
    DenseMap<const Instruction *, NodeId> instructions;
    std::vector<std::pair<const Instruction *, NodeId>> results;
    UsesByValue arguments;
  };

  NodeId addNode(NodeType type, StringRef label, std::optional<StringRef> fullText, unsigned block);
  NodeId addVariable(const Value &local, const Function &function);
  void addInstruction(const Instruction &instruction, Body &body);
  Ends addFunction(const Function &function);
  void linkUses(NodeId source, ArrayRef<Operand> uses);
  void linkCall(NodeId caller, const Ends &callee);

  const Module &module;
  ValueText text;
  json::OStream &out;
  std::vector<Link> links;
  NodeId nodes = 0;
  unsigned functionIndex = 0;
  unsigned blocks = 0;
  UsesByValue constants;
  std::vector<std::pair<NodeId, const Function *>> calls;
};

NodeId GraphBuilder::addNode(NodeType type, StringRef label, std::optional<StringRef> fullText,
                             unsigned block) {
  out.object([&] {
    out.attribute("id", nodes);
    out.attribute("type", to_underlying(type));
    out.attribute("text", label);
    out.attribute("function", functionIndex);
    out.attribute("block", block);
    if (fullText)
      out.attributeObject("features", [&] { out.attribute("full_text", json::Array{*fullText}); });
  });
  return nodes++;
}

NodeId GraphBuilder::addVariable(const Value &local, const Function &function) {
  std::string type = ValueText::of(*local.getType());
  return addNode(NodeType::Variable, type, type + " " + text.nameOf(local, function), blocks);
}

void GraphBuilder::addInstruction(const Instruction &instruction, Body &body) {
  NodeId node = addNode(NodeType::Instruction, instruction.getOpcodeName(),
                        text.definitionOf(instruction), blocks);
  if (const Instruction *previous = instruction.getPrevNode())
    links.push_back({Flow::Control, body.instructions[previous], node});
  body.instructions[&instruction] = node;
  if (const auto *call = dyn_cast<CallInst>(&instruction); call && call->getCalledFunction())
    calls.emplace_back(node, call->getCalledFunction());

  for (const Use &use : instruction.operands()) {
    Operand operand{node, use.getOperandNo()};
    if (const auto *producer = dyn_cast<Instruction>(use)) {
      NodeId variable = addVariable(*producer, *instruction.getFunction());
      linkUses(variable, operand);
      body.results.emplace_back(producer, variable);
    } else if (isa<Argument>(use)) {
      body.arguments[use].push_back(operand);
    } else if (isa<Constant>(use) && !isa<Function>(use)) {
      constants[use].push_back(operand);
    }
  }
}

GraphBuilder::Ends GraphBuilder::addFunction(const Function &function) {
  if (function.isDeclaration()) {
    NodeId node = addNode(NodeType::Instruction, "; undefined function", "", 0);
    return {node, {node}};
  }

  Body body;
  for (const BasicBlock &block : function) {
    for (const Instruction &instruction : block)
      addInstruction(instruction, body);
    ++blocks;
  }
  for (auto [producer, variable] : body.results)
    links.push_back({Flow::Data, body.instructions[producer], variable});
  for (const auto &[argument, uses] : body.arguments)
    linkUses(addVariable(*argument, function), uses);

  auto firstOf = [&](const BasicBlock *block) { return body.instructions[&block->front()]; };
  DenseSet<const BasicBlock *> reachable(df_begin(&function), df_end(&function));
  Ends ends{firstOf(&function.getEntryBlock()), {}};
  for (const BasicBlock &block : function) {
    if (!reachable.contains(&block))
      continue;
    NodeId last = body.instructions[block.getTerminator()];
    if (succ_empty(&block))
      ends.exits.push_back(last);
    for (auto [index, successor] : enumerate(successors(&block)))
      links.push_back({Flow::Control, last, firstOf(successor), static_cast<unsigned>(index)});
  }
  return ends;
}

void GraphBuilder::linkUses(NodeId source, ArrayRef<Operand> uses) {
  for (auto [user, position] : uses)
    links.push_back({Flow::Data, source, user, position});
}

void GraphBuilder::linkCall(NodeId caller, const Ends &callee) {
  links.push_back({Flow::Call, caller, callee.entry});
  for (NodeId exit : callee.exits)
    links.push_back({Flow::Call, exit, caller});
}

std::vector<Link> GraphBuilder::writeNodes() {
  addNode(NodeType::Instruction, "[external]", std::nullopt, 0);
  DenseMap<const Function *, Ends> functions;
  for (const Function &function : module) {
    linkCall(root, functions[&function] = addFunction(function));
    ++functionIndex;
  }
  for (auto [caller, callee] : calls)
    linkCall(caller, functions[callee]);

  functionIndex = 0;
  for (const auto &[constant, uses] : constants)
    linkUses(addNode(NodeType::Constant, ValueText::of(*constant->getType()),
                     text.of(*cast<Constant>(constant)), blocks),
             uses);
  return std::move(links);
}

void writeOverview(json::OStream &out, const Module &module) {
  out.attributeArray("function", [&] {
    for (const Function &function : module)
      out.value(json::Object{{"name", json::fixUTF8(function.getName())}, {"module", 0}});
  });
  json::Object features{{"llvm_target_triple", json::Array{module.getTargetTriple()}},
                        {"llvm_data_layout", json::Array{module.getDataLayoutStr()}}};
  out.attribute("module", json::Array{json::Object{{"name", module.getSourceFileName()},
                                                   {"features", std::move(features)}}});
}

void writeLink(json::OStream &out, const Link &link) {
  out.object([&] {
    out.attribute("flow", to_underlying(link.flow));
    out.attribute("position", link.position);
    out.attribute("source", link.source);
    out.attribute("target", link.target);
    out.attribute("key", 0);
  });
}

} // namespace

std::string programlJson(const Module &module) {
  std::string json;
  raw_string_ostream stream(json);
  stream.SetBuffered();
  json::OStream out(stream);
  out.object([&] {
    out.attribute("directed", true);
    out.attribute("multigraph", true);
    out.attributeObject("graph", [&] { writeOverview(out, module); });
    std::vector<Link> links;
    out.attributeArray("nodes", [&] { links = GraphBuilder(module, out).writeNodes(); });
    out.attributeArray("links", [&] {
      for (const Link &link : links)
        writeLink(out, link);
    });
  });
  stream.flush();
  return json;
}

} // namespace phasewalk
