package fence

import "strings"

// secretFlagEnds are how the names of flags end whose next argument is a credential.
var secretFlagEnds = []string{"-password", "-token", "-secret", "-api-key", "-secret-key", "-access-key"}

// passwordCommands take a password after -p, which is a port or a path to most others.
var passwordCommands = []string{"mysql", "mariadb", "sshpass", " login "}

// betweenArguments is what separates them in a shell's trace, or in a list that a program prints.
const betweenArguments = ` '",`

// argumentsIn finds the credentials in command lines, which "set -x" and many errors quote. Lower is the text in lower case.
func argumentsIn(text, lower string) (spans []span) {
	take := func(start int) int {
		end := runEnd(text, start, inValue)
		if looksLikeASecret(text[start:end]) {
			spans = append(spans, span{start, end})
		}
		return end
	}
	for _, flagEnd := range secretFlagEnds {
		eachAfter(lower, flagEnd, func(after int) int {
			if start := runEnd(text, after, betweenArguments); start > after {
				return take(start)
			}
			return after
		})
	}
	for _, flag := range []string{" -u ", "--user ", "'-u', "} {
		eachAfter(text, flag, func(after int) int {
			userEnd := runEnd(text, runEnd(text, after, betweenArguments), inValue)
			if strings.HasPrefix(text[userEnd:], ":") {
				return take(userEnd + 1)
			}
			return userEnd
		})
	}
	for _, command := range passwordCommands {
		eachAfter(text, command, func(after int) int {
			const longestCommand = 300
			rest, _, _ := strings.Cut(text[after-1:min(after+longestCommand, len(text))], "\n")
			flagAt := strings.Index(strings.ReplaceAll(rest, "'", " "), " -p")
			if flagAt < 0 {
				return after + max(len(rest)-len(command), 0)
			}
			return take(runEnd(text, after-1+flagAt+len(" -p"), betweenArguments))
		})
	}
	return spans
}

// looksLikeASecret is false of the prose in "--token requires a value", and of another flag.
func looksLikeASecret(value string) bool {
	const shortest = 6
	if len(value) < shortest || value[0] == '-' {
		return false
	}
	return hasDigit(value) || value[1:] != strings.ToLower(value[1:])
}
