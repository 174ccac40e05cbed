// Parses JSON into a tree by recursive descent and prints it indented.
#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_VALUES = 64, MAX_DEPTH = 16 };

typedef enum { LITERAL, NUMBER, STRING, ARRAY, OBJECT } Kind;

// Points into the document, so strings keep their escapes as written.
typedef struct {
  const char *start;
  int length;
} Span;

typedef struct Value {
  Kind kind;
  Span key; // Only for the members of an object.
  Span text;
  double number;
  struct Value *first_child;
  struct Value *next_sibling;
} Value;

typedef struct {
  const char *next;
  const char *error;
  int used;
  Value values[MAX_VALUES];
} Parser;

static bool fail(Parser *parser, const char *error) {
  parser->error = error;
  return false;
}

static void skip_space(Parser *parser) {
  parser->next += strspn(parser->next, " \t\r\n");
}

static bool accept(Parser *parser, char expected) {
  if (*parser->next != expected)
    return false;
  parser->next++;
  return true;
}

static bool accept_token(Parser *parser, char expected) {
  skip_space(parser);
  return accept(parser, expected);
}

static bool at_digit(const Parser *parser) {
  return *parser->next >= '0' && *parser->next <= '9';
}

// Appends digits to the number and returns how many there were.
static int read_digits(Parser *parser, double *number) {
  int count = 0;
  for (; at_digit(parser); count++)
    *number = *number * 10 + (*parser->next++ - '0');
  return count;
}

static bool parse_number(Parser *parser, double *number) {
  bool negative = accept(parser, '-');
  double magnitude = 0;
  if (!accept(parser, '0') && read_digits(parser, &magnitude) == 0)
    return fail(parser, "expected a value");

  int scale = 0;
  if (accept(parser, '.')) {
    scale = -read_digits(parser, &magnitude);
    if (scale == 0)
      return fail(parser, "expected a fraction");
  }
  if (accept(parser, 'e') || accept(parser, 'E')) {
    int sign = !accept(parser, '+') && accept(parser, '-') ? -1 : 1;
    double exponent = 0;
    if (read_digits(parser, &exponent) == 0 || exponent > 308)
      return fail(parser, "bad exponent");
    scale += sign * (int)exponent;
  }
  for (; scale > 0; scale--)
    magnitude *= 10;
  for (; scale < 0; scale++)
    magnitude /= 10;
  *number = negative ? -magnitude : magnitude;
  return true;
}

static bool parse_escape(Parser *parser) {
  if (accept(parser, 'u')) {
    for (int i = 0; i < 4; i++, parser->next++)
      if (!isxdigit((unsigned char)*parser->next))
        return fail(parser, "expected a hex digit");
    return true;
  }
  for (const char *escape = "\"\\/bfnrt"; *escape != '\0'; escape++)
    if (accept(parser, *escape))
      return true;
  return fail(parser, "unknown escape");
}

static bool parse_string(Parser *parser, Span *text) {
  if (!accept_token(parser, '"'))
    return fail(parser, "expected a string");
  text->start = parser->next;
  while (*parser->next != '"') {
    if ((unsigned char)*parser->next < ' ')
      return fail(parser, "unterminated string");
    if (*parser->next++ == '\\' && !parse_escape(parser))
      return false;
  }
  text->length = (int)(parser->next++ - text->start);
  return true;
}

static bool accept_literal(Parser *parser, Span *text) {
  static const char *const literals[] = {"true", "false", "null"};
  for (size_t i = 0; i < sizeof literals / sizeof literals[0]; i++) {
    size_t length = strlen(literals[i]);
    if (strncmp(parser->next, literals[i], length) == 0) {
      *text = (Span){parser->next, (int)length};
      parser->next += length;
      return true;
    }
  }
  return false;
}

static bool parse_value(Parser *parser, Value *value, int depth);

static bool parse_children(Parser *parser, Value *parent, int depth) {
  char closer = parent->kind == OBJECT ? '}' : ']';
  if (depth == MAX_DEPTH)
    return fail(parser, "nested too deeply");
  if (accept_token(parser, closer))
    return true;

  Value **link = &parent->first_child;
  do {
    if (parser->used == MAX_VALUES)
      return fail(parser, "too many values");
    Value *child = &parser->values[parser->used++];
    if (parent->kind == OBJECT) {
      if (!parse_string(parser, &child->key))
        return false;
      if (!accept_token(parser, ':'))
        return fail(parser, "expected a colon");
    }
    if (!parse_value(parser, child, depth + 1))
      return false;
    *link = child;
    link = &child->next_sibling;
  } while (accept_token(parser, ','));
  return accept_token(parser, closer) || fail(parser, "expected a comma");
}

static bool parse_value(Parser *parser, Value *value, int depth) {
  skip_space(parser);
  switch (*parser->next) {
  case '{':
  case '[':
    value->kind = *parser->next++ == '{' ? OBJECT : ARRAY;
    return parse_children(parser, value, depth);
  case '"':
    value->kind = STRING;
    return parse_string(parser, &value->text);
  default:
    if (accept_literal(parser, &value->text)) {
      value->kind = LITERAL;
      return true;
    }
    value->kind = NUMBER;
    return parse_number(parser, &value->number);
  }
}

static bool parse_document(Parser *parser, Value *root) {
  if (!parse_value(parser, root, 0))
    return false;
  skip_space(parser);
  return *parser->next == '\0' || fail(parser, "text after the value");
}

static void print_value(const Value *value, int indent) {
  switch (value->kind) {
  case LITERAL:
    printf("%.*s", value->text.length, value->text.start);
    break;
  case NUMBER:
    printf("%g", value->number);
    break;
  case STRING:
    printf("\"%.*s\"", value->text.length, value->text.start);
    break;
  case ARRAY:
  case OBJECT:
    putchar(value->kind == OBJECT ? '{' : '[');
    for (const Value *child = value->first_child; child;
         child = child->next_sibling) {
      printf("\n%*s", indent + 2, "");
      if (value->kind == OBJECT)
        printf("\"%.*s\": ", child->key.length, child->key.start);
      print_value(child, indent + 2);
      if (child->next_sibling)
        putchar(',');
      else
        printf("\n%*s", indent, "");
    }
    putchar(value->kind == OBJECT ? '}' : ']');
    break;
  }
}

static void reformat(const char *document) {
  Parser parser = {.next = document};
  Value root = {0};
  if (parse_document(&parser, &root))
    print_value(&root, 0);
  else
    printf("offset %d: %s", (int)(parser.next - document), parser.error);
  putchar('\n');
}

int main(void) {
  reformat("{\"name\": \"caf\\u00e9 \\\"Loop\\\"\", \"open\": true,"
           " \"prices\": [2.5, -12, 1.25e3, 5E-2, 0],"
           " \"owner\": {\"phone\": null, \"pets\": []}}");
  reformat("[1, 2 3]");
  reformat("{\"key\" false}");
  reformat("\"no end");
  return 0;
}
