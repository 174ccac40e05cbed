// Compiles a tiny language to stack-machine bytecode and interprets it.
#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CODE = 128, MAX_VARIABLES = 8, STACK_SLOTS = 16 };

// Only the opcodes from PUSH onwards use their operand.
typedef enum {
  HALT,
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  REMAINDER,
  LESS,
  GREATER,
  EQUAL,
  PRINT,
  PUSH,
  LOAD,
  STORE,
  JUMP,
  JUMP_UNLESS
} Opcode;

// Unsigned, so that a program's arithmetic wraps instead of overflowing.
typedef uint32_t Value;

typedef struct {
  Opcode opcode;
  Value operand;
} Instruction;

typedef struct {
  const char *start;
  size_t length;
} Token;

typedef struct {
  Token token; // The next one to parse; empty at the end of the source.
  Token variables[MAX_VARIABLES];
  Value variable_count;
  Instruction code[MAX_CODE];
  Value size;
  const char *error;
} Compiler;

typedef struct {
  const char *symbol;
  int precedence;
  Opcode opcode;
} Operator;

static const Operator operators[] = {{"==", 1, EQUAL},   {"<", 1, LESS},
                                     {">", 1, GREATER},  {"+", 2, ADD},
                                     {"-", 2, SUBTRACT}, {"*", 3, MULTIPLY},
                                     {"/", 3, DIVIDE},   {"%", 3, REMAINDER}};

static bool divides_by_zero(Opcode opcode, Value right) {
  return (opcode == DIVIDE || opcode == REMAINDER) && right == 0;
}

static Value calculate(Opcode opcode, Value left, Value right) {
  switch (opcode) {
  case ADD:
    return left + right;
  case SUBTRACT:
    return left - right;
  case MULTIPLY:
    return left * right;
  case DIVIDE:
    return left / right;
  case REMAINDER:
    return left % right;
  case LESS:
    return left < right;
  case GREATER:
    return left > right;
  default:
    return left == right;
  }
}

static void fail(Compiler *compiler, const char *error) {
  if (!compiler->error)
    compiler->error = error;
}

static void advance(Compiler *compiler) {
  const char *start = compiler->token.start + compiler->token.length;
  start += strspn(start, " \n");
  size_t length = 0;
  while (isalnum((unsigned char)start[length]))
    length++;
  if (length == 0 && *start != '\0')
    length = strncmp(start, "==", 2) == 0 ? 2 : 1;
  compiler->token = (Token){start, length};
}

static bool same_text(Token a, Token b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool accept(Compiler *compiler, const char *text) {
  if (!same_text(compiler->token, (Token){text, strlen(text)}))
    return false;
  advance(compiler);
  return true;
}

static void expect(Compiler *compiler, const char *text) {
  if (!accept(compiler, text))
    fail(compiler, "missing punctuation");
}

// Returns the instruction's address, so that a jump can be aimed later.
static Value emit(Compiler *compiler, Opcode opcode, Value operand) {
  if (compiler->size == MAX_CODE) {
    fail(compiler, "program too long");
    return 0;
  }
  compiler->code[compiler->size] = (Instruction){opcode, operand};
  return compiler->size++;
}

// Folds constants: an operand that ends in PUSH can only be a plain number.
static void emit_operator(Compiler *compiler, Opcode opcode) {
  Instruction *left = &compiler->code[compiler->size - 2];
  const Instruction *right = left + 1;
  if (left->opcode == PUSH && right->opcode == PUSH &&
      !divides_by_zero(opcode, right->operand)) {
    left->operand = calculate(opcode, left->operand, right->operand);
    compiler->size--;
  } else {
    emit(compiler, opcode, 0);
  }
}

static void aim_here(Compiler *compiler, Value jump) {
  compiler->code[jump].operand = compiler->size;
}

// Returns the variable's slot; its first mention declares it.
static Value parse_variable(Compiler *compiler) {
  Token name = compiler->token;
  if (!isalpha((unsigned char)*name.start))
    fail(compiler, "expected a name");
  advance(compiler);
  for (Value slot = 0; slot < compiler->variable_count; slot++)
    if (same_text(compiler->variables[slot], name))
      return slot;
  if (compiler->variable_count == MAX_VARIABLES) {
    fail(compiler, "too many variables");
    return 0;
  }
  compiler->variables[compiler->variable_count] = name;
  return compiler->variable_count++;
}

static Value parse_number(Compiler *compiler) {
  Value number = 0;
  for (size_t i = 0; i < compiler->token.length; i++) {
    Value digit = (Value)(compiler->token.start[i] - '0');
    if (digit > 9)
      fail(compiler, "expected a digit");
    number = number * 10 + digit;
  }
  advance(compiler);
  return number;
}

static const Operator *accept_operator(Compiler *compiler, int precedence) {
  for (size_t i = 0; i < sizeof operators / sizeof operators[0]; i++)
    if (operators[i].precedence > precedence &&
        accept(compiler, operators[i].symbol))
      return &operators[i];
  return NULL;
}

// Takes only the operators that bind tighter than the given precedence.
static void parse_expression(Compiler *compiler, int precedence) {
  if (accept(compiler, "(")) {
    parse_expression(compiler, 0);
    expect(compiler, ")");
  } else if (isdigit((unsigned char)*compiler->token.start)) {
    emit(compiler, PUSH, parse_number(compiler));
  } else {
    emit(compiler, LOAD, parse_variable(compiler));
  }
  for (;;) {
    const Operator *found = accept_operator(compiler, precedence);
    if (!found)
      return;
    parse_expression(compiler, found->precedence);
    emit_operator(compiler, found->opcode);
  }
}

static void parse_statement(Compiler *compiler) {
  if (accept(compiler, "{")) {
    while (!compiler->error && !accept(compiler, "}"))
      parse_statement(compiler);
  } else if (accept(compiler, "while")) {
    Value test = compiler->size;
    parse_expression(compiler, 0);
    Value leave = emit(compiler, JUMP_UNLESS, 0);
    parse_statement(compiler);
    emit(compiler, JUMP, test);
    aim_here(compiler, leave);
  } else if (accept(compiler, "if")) {
    parse_expression(compiler, 0);
    Value skip = emit(compiler, JUMP_UNLESS, 0);
    parse_statement(compiler);
    if (accept(compiler, "else")) {
      Value skip_else = emit(compiler, JUMP, 0);
      aim_here(compiler, skip);
      parse_statement(compiler);
      skip = skip_else;
    }
    aim_here(compiler, skip);
  } else if (accept(compiler, "print")) {
    parse_expression(compiler, 0);
    emit(compiler, PRINT, 0);
    expect(compiler, ";");
  } else {
    Value slot = parse_variable(compiler);
    expect(compiler, "=");
    parse_expression(compiler, 0);
    emit(compiler, STORE, slot);
    expect(compiler, ";");
  }
}

static bool compile(Compiler *compiler, const char *source) {
  *compiler = (Compiler){.token = {source, 0}};
  advance(compiler);
  while (!compiler->error && compiler->token.length > 0)
    parse_statement(compiler);
  emit(compiler, HALT, 0);
  return !compiler->error;
}

typedef struct {
  Value stack[STACK_SLOTS];
  int depth;
  Value variables[MAX_VARIABLES];
  const char *stopped; // The reason, or null while running.
} Machine;

static void push(Machine *machine, Value value) {
  if (machine->depth == STACK_SLOTS)
    machine->stopped = "stack overflow";
  else
    machine->stack[machine->depth++] = value;
}

static Value pop(Machine *machine) {
  if (machine->depth > 0)
    return machine->stack[--machine->depth];
  machine->stopped = "stack underflow";
  return 0;
}

static void apply_operator(Machine *machine, Opcode opcode) {
  Value right = pop(machine);
  Value left = pop(machine);
  if (divides_by_zero(opcode, right))
    machine->stopped = "division by zero";
  else
    push(machine, calculate(opcode, left, right));
}

static void interpret(const Instruction *code) {
  Machine machine = {0};
  Value next = 0;
  int steps = 0;
  for (; !machine.stopped; steps++) {
    Instruction current = code[next++];
    switch (current.opcode) {
    case HALT:
      machine.stopped = "halted";
      break;
    case PRINT:
      printf("%" PRIu32 " ", pop(&machine));
      break;
    case PUSH:
      push(&machine, current.operand);
      break;
    case LOAD:
      push(&machine, machine.variables[current.operand]);
      break;
    case STORE:
      machine.variables[current.operand] = pop(&machine);
      break;
    case JUMP:
      next = current.operand;
      break;
    case JUMP_UNLESS:
      if (!pop(&machine))
        next = current.operand;
      break;
    default:
      apply_operator(&machine, current.opcode);
      break;
    }
  }
  printf("(%s after %d steps)\n", machine.stopped, steps);
}

static void disassemble(const char *source) {
  static const char *const names[] = {
      "halt",      "add",  "subtract", "multiply", "divide",
      "remainder", "less", "greater",  "equal",    "print",
      "push",      "load", "store",    "jump",     "jump unless"};
  Compiler compiler;
  if (!compile(&compiler, source))
    return;
  for (Value address = 0; address < compiler.size; address++) {
    Instruction current = compiler.code[address];
    printf("%4" PRIu32 "  %s", address, names[current.opcode]);
    if (current.opcode == LOAD || current.opcode == STORE) {
      Token name = compiler.variables[current.operand];
      printf(" %.*s", (int)name.length, name.start);
    } else if (current.opcode >= PUSH) {
      printf(" %" PRIu32, current.operand);
    }
    printf("\n");
  }
}

static void run(const char *name, const char *source) {
  Compiler compiler;
  printf("%s: ", name);
  if (compile(&compiler, source))
    interpret(compiler.code);
  else
    printf("%s\n", compiler.error);
}

int main(void) {
  run("factors", "n = 720720; factor = 2;\n"
                 "while n > 1 {\n"
                 "  if n % factor == 0 { print factor; n = n / factor; }\n"
                 "  else { factor = factor + 1; }\n"
                 "}\n");
  run("perfect numbers", "n = 2;\n"
                         "while n < 40 {\n"
                         "  sum = 0; d = n / 2;\n"
                         "  while d > 0 {\n"
                         "    if n % d == 0 { sum = sum + d; }\n"
                         "    d = d - 1;\n"
                         "  }\n"
                         "  if sum == n { print n; }\n"
                         "  n = n + 1;\n"
                         "}\n");
  const char *countdown =
      "n = 3; while 1 { print 2 * (1 + 5) / n; n = n - 1; }";
  run("countdown", countdown);
  disassemble(countdown);
  run("typo", "print (1 + 2;");
  return 0;
}
