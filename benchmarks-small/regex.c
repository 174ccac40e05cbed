// Compiles regular expressions to state machines and matches text with them.
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

// Supports | * + ? ( ) . [a-z] and backslash escapes.
enum { MAX_STATES = 96, NONE = -1 };

// A state either consumes one character in a range or moves on for free.
typedef struct {
  bool consumes;
  unsigned char low, high;
  int next;
  int alternative;
} State;

// Part of a machine; its exit state is not yet linked to anything.
typedef struct {
  int entry, exit;
} Fragment;

typedef struct {
  State states[MAX_STATES];
  int count;
  Fragment whole;
  const char *unread;
  bool invalid;
} Regex;

typedef struct {
  bool contains[MAX_STATES];
} StateSet;

static int add_state(Regex *regex, State state) {
  if (regex->count == MAX_STATES) {
    regex->invalid = true;
    return 0;
  }
  regex->states[regex->count] = state;
  return regex->count++;
}

static int add_fork(Regex *regex, int next, int alternative) {
  return add_state(regex, (State){.next = next, .alternative = alternative});
}

static Fragment empty(Regex *regex) {
  int state = add_fork(regex, NONE, NONE);
  return (Fragment){state, state};
}

static Fragment range(Regex *regex, unsigned char low, unsigned char high) {
  int state = add_state(regex, (State){true, low, high, NONE, NONE});
  return (Fragment){state, state};
}

static Fragment either(Regex *regex, Fragment first, Fragment second) {
  int join = add_fork(regex, NONE, NONE);
  regex->states[first.exit].next = join;
  regex->states[second.exit].next = join;
  return (Fragment){add_fork(regex, first.entry, second.entry), join};
}

static Fragment one_or_more(Regex *regex, Fragment body) {
  int loop = add_fork(regex, NONE, body.entry);
  regex->states[body.exit].next = loop;
  return (Fragment){body.entry, loop};
}

static Fragment optional(Regex *regex, Fragment body) {
  return either(regex, body, empty(regex));
}

static bool accept(Regex *regex, char expected) {
  if (*regex->unread != expected)
    return false;
  regex->unread++;
  return true;
}

static unsigned char parse_character(Regex *regex) {
  accept(regex, '\\');
  if (*regex->unread != '\0')
    return (unsigned char)*regex->unread++;
  regex->invalid = true;
  return 0;
}

static Fragment parse_range(Regex *regex) {
  unsigned char low = parse_character(regex);
  unsigned char high = accept(regex, '-') ? parse_character(regex) : low;
  return range(regex, low, high);
}

static Fragment parse_alternatives(Regex *regex);

static Fragment parse_atom(Regex *regex) {
  if (accept(regex, '(')) {
    Fragment group = parse_alternatives(regex);
    if (!accept(regex, ')'))
      regex->invalid = true;
    return group;
  }
  if (accept(regex, '[')) {
    Fragment set = parse_range(regex);
    while (!regex->invalid && !accept(regex, ']'))
      set = either(regex, set, parse_range(regex));
    return set;
  }
  if (accept(regex, '.'))
    return range(regex, 0, 255);
  unsigned char literal = parse_character(regex);
  return range(regex, literal, literal);
}

static Fragment parse_repetition(Regex *regex) {
  Fragment atom = parse_atom(regex);
  if (accept(regex, '+'))
    return one_or_more(regex, atom);
  if (accept(regex, '*'))
    return optional(regex, one_or_more(regex, atom));
  if (accept(regex, '?'))
    return optional(regex, atom);
  return atom;
}

static Fragment parse_sequence(Regex *regex) {
  Fragment sequence = empty(regex);
  while (*regex->unread != '\0' && !strchr("|)", *regex->unread)) {
    Fragment item = parse_repetition(regex);
    regex->states[sequence.exit].next = item.entry;
    sequence.exit = item.exit;
  }
  return sequence;
}

static Fragment parse_alternatives(Regex *regex) {
  Fragment choice = parse_sequence(regex);
  while (accept(regex, '|'))
    choice = either(regex, choice, parse_sequence(regex));
  return choice;
}

static bool compile(Regex *regex, const char *pattern) {
  *regex = (Regex){.unread = pattern};
  Fragment body = parse_alternatives(regex);
  int matched = add_fork(regex, NONE, NONE);
  regex->states[body.exit].next = matched;
  regex->whole = (Fragment){body.entry, matched};
  return !regex->invalid && *regex->unread == '\0';
}

// Adds a state along with every state it reaches for free.
static void enter(const Regex *regex, StateSet *set, int index) {
  if (index == NONE || set->contains[index])
    return;
  set->contains[index] = true;
  const State *state = &regex->states[index];
  if (!state->consumes) {
    enter(regex, set, state->next);
    enter(regex, set, state->alternative);
  }
}

// Following all paths at once avoids the exponential cost of backtracking.
static int longest_match(const Regex *regex, const char *text) {
  StateSet active = {0};
  enter(regex, &active, regex->whole.entry);
  int longest = 0;
  bool alive = true;
  for (int length = 1; alive && *text != '\0'; length++) {
    unsigned char character = (unsigned char)*text++;
    StateSet following = {0};
    alive = false;
    for (int i = 0; i < regex->count; i++) {
      const State *state = &regex->states[i];
      if (active.contains[i] && state->consumes && state->low <= character &&
          character <= state->high) {
        enter(regex, &following, state->next);
        alive = true;
      }
    }
    active = following;
    if (active.contains[regex->whole.exit])
      longest = length;
  }
  return longest;
}

static void print_matches(const char *pattern, const char *text) {
  static Regex regex;
  if (!compile(&regex, pattern)) {
    printf("%s is not a valid pattern\n", pattern);
    return;
  }
  printf("%s matches", pattern);
  while (*text != '\0') {
    int length = longest_match(&regex, text);
    if (length > 0)
      printf(" '%.*s'", length, text);
    text += length > 0 ? length : 1;
  }
  printf("\n");
}

int main(void) {
  const char *text = "%sum = add i32 %x1, -42; %half = fmul double %y, 0.5";
  print_matches("%[a-z][a-z0-9]*", text);
  print_matches("-?[0-9]+(\\.[0-9]+)?", text);
  print_matches("f?(add|sub|mul) (i32|double)", text);
  print_matches("=.*;", text);
  print_matches("(add|sub", text);
  return 0;
}
