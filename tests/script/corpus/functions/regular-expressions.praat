appendInfoLine: index_regex ("hello", "l+"), rindex_regex ("hello", "l+"), index_regex ("hello", "^l")
appendInfoLine: index_regex ("ab b", "<b"), index_regex ("ab a", "a>"), index_regex ("1B", "\l"), index_regex ("a<", "[<]"), index_regex ("xA", "(?ia)")
appendInfoLine: replace_regex$ ("hello", "(l+)", "<\U\1&>", 0), " ", replace_regex$ ("hello", "^.", "\u&", 1)
appendInfoLine: replace_regex$ ("hello", ".", "&&", 2), " ", replace_regex$ ("A B", "(\w) (\w)", "\2\t\L\1\&", 0)
