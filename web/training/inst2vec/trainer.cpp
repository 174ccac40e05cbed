// The native half of `npm run inst2vec`. Results go to standard output.
//
//   state PROGRAM STATE    the printed IR after STATE: "start", "random" or a sequence
//   train FILES...         a model; each argument lists the printed states of one source, a line
//   each unknown MODEL FILE...  {statements, unknown} over printed states neighbours MODEL
//   {entries, trained: {opcode, type}, random: {opcode, type}}
#include "core/ir/prepare.h"
#include "core/observations/inst2vec.h"
#include "core/observations/inst2vec/inst2vec_statements.h"
#include "core/passes/actions.h"
#include "web/training/inst2vec/neighbours.h"
#include "web/training/inst2vec/skip_gram.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace phasewalk;
using namespace phasewalk::inst2vec;

namespace {

const ExitOnError orExit("inst2vec-trainer: ");

std::string readFile(StringRef path) {
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    orExit(createFileError(path, buffer.getError()));
  return (*buffer)->getBuffer().str();
}

/// What an agent that has learnt nothing yet would do.
Sequence randomSteps(uint64_t seed) {
  constexpr size_t length = 30;
  Random random(seed);
  Sequence steps;
  while (steps.size() < length)
    if (const Action &action = random.pick(allActions());
        (action.traits & ~Action::ReadsOtherBodies) == 0)
      steps.push_back(action.name.str());
  return steps;
}

std::string printState(StringRef path, StringRef state) {
  PreparedProgram prepared = orExit(prepareProgram(path, readFile(path)));
  LiveModule module = orExit(LiveModule::restore({prepared.bitcode, {}}));
  Sequence steps;
  if (state != "start")
    steps = state == "random" ? randomSteps(prepared.instructions) : orExit(parseSequence(state));
  Optimizer optimizer(prepared.triple);
  for (const Step &step : steps)
    orExit(optimizer.run(*module, step.pipeline()));
  return printWithNamedTypes(*module);
}

std::string train(ArrayRef<StringRef> sources) {
  ContextCounter counter;
  for (auto [source, paths] : enumerate(sources))
    for (StringRef path : split(paths, '\n'))
      counter.add(readFile(path), source);
  Contexts contexts = counter.finish();
  std::vector<Embedding> embeddings = trainSkipGram(contexts);
  std::map<std::string, Embedding> entries;
  for (auto [statement, embedding] : zip(contexts.vocabulary, embeddings))
    entries[statement] = embedding;
  return Model::write(entries);
}

json::Value countUnknown(const Model &model, ArrayRef<StringRef> paths) {
  size_t statements = 0;
  size_t unknown = 0;
  for (StringRef path : paths) {
    std::vector<uint32_t> indices = encode(readFile(path), model);
    statements += indices.size();
    unknown += count(indices, unknownIndex);
  }
  return json::Object{{"statements", statements}, {"unknown", unknown}};
}

json::Value checkNeighbours(const Model &model) {
  size_t entries = model.vocabulary().size();
  auto judge = [&](std::vector<Embedding> embeddings) {
    Agreement agreement = compareNeighbours(model.vocabulary(), std::move(embeddings));
    return json::Object{{"opcode", agreement.opcode}, {"type", agreement.type}};
  };
  std::vector<Embedding> trained(entries);
  for (size_t index = 0; index < entries; ++index)
    trained[index] = model.embedding(index);
  Random random(3);
  return json::Object{{"entries", entries},
                      {"trained", judge(std::move(trained))},
                      {"random", judge(randomEmbeddings(entries, random))}};
}

} // namespace

int main(int count, char **values) {
  std::vector<StringRef> all(values, values + count);
  StringRef command = count > 2 ? all[1] : "";
  ArrayRef<StringRef> arguments = ArrayRef(all).drop_front(std::min(count, 2));
  if (command == "state" && arguments.size() == 2) {
    outs() << printState(arguments[0], arguments[1]);
  } else if (command == "train") {
    outs() << train(arguments);
  } else if (command == "unknown" || command == "neighbours") {
    std::string file = readFile(arguments[0]);
    Model model = orExit(Model::read(file));
    outs() << (command == "unknown" ? countUnknown(model, arguments.drop_front())
                                    : checkNeighbours(model));
  } else {
    errs() << "inst2vec-trainer: run it with `npm run inst2vec`.\n";
    return 1;
  }
}
