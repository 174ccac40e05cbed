#include "core/support/message_json.h"

#include "llvm/Support/Base64.h"

using namespace llvm;

namespace phasewalk {

std::string printJson(const json::Value &value) {
  std::string text;
  raw_string_ostream out(text);
  out.SetBuffered();
  out << value;
  out.flush();
  return text;
}

std::string toBase64(StringRef bytes) { return encodeBase64(bytes); }

bool readBase64(const json::Value &json, std::string &bytes) {
  std::optional<StringRef> text = json.getAsString();
  std::vector<char> decoded;
  if (!text || errorToBool(decodeBase64(*text, decoded)))
    return false;
  bytes.assign(decoded.begin(), decoded.end());
  return true;
}

} // namespace phasewalk
