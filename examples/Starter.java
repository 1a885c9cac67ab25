import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A Boomhall bot that walks blind. Make chooseMove smarter. It needs Java 17.
 *
 * <p>Practise with: java Starter.java HOST PORT --join CODE --practice
 *
 * <p>Without --practice, that is one of your submissions. If several assignments are open, add
 * --assignment NAME. docs/developers/bots.md has the protocol.
 */
public final class Starter {
    /** You stand at map.get(row).charAt(col), next to near booms. A new map has 0 steps. */
    record Game(List<String> map, int row, int col, int near, int steps) {}

    /** Returns a move, like "right 5" or "d1, r2". */
    static String chooseMove(Game game) {
        return game.col() < 49 ? "right" : "down";
    }

    // The rest talks to the server, and needs no change.

    private static final String USAGE =
            "Usage: java Starter.java HOST PORT --join CODE [--practice] [--assignment NAME]";

    private final Socket server;
    private final BufferedReader lines;
    /** The server's last answer. */
    private Object answer;

    private Starter(Socket server) throws IOException {
        this.server = server;
        var text = new InputStreamReader(server.getInputStream(), StandardCharsets.UTF_8);
        lines = new BufferedReader(text);
    }

    public static void main(String[] args) {
        String code = null;
        String name = "";
        boolean practice = false;
        for (int index = 2; index < args.length; index++) {
            switch (index + 1 < args.length || args[index].equals("--practice") ? args[index] : "") {
                case "--practice" -> practice = true;
                case "--join" -> code = args[++index];
                case "--assignment" -> name = args[++index];
                default -> fail(USAGE);
            }
        }
        if (code == null || !args[1].matches("[0-9]{1,5}")) {
            fail(USAGE);
        }
        try (var server = new Socket(args[0], Integer.parseInt(args[1]))) {
            new Starter(server).playPass(code, name, practice);
        } catch (IOException error) {
            fail("The connection failed: " + error.getMessage());
        }
    }

    private static void fail(Object why) {
        System.err.println(why);
        System.exit(1);
    }

    private void playPass(String code, String name, boolean practice) throws IOException {
        require("mode json");
        require("{\"cmd\":\"join\",\"code\":\"%s\"}".formatted(code));
        do {
            require("{\"cmd\":\"play\",\"name\":\"%s\",\"practice\":%b}".formatted(name, practice));
            playMap();
            System.out.printf(
                    "Map %d: %d points, %d steps, par %d, run %s%n",
                    number("homework", "map"),
                    number("result", "points"),
                    number("game", "steps"),
                    number("homework", "par"),
                    get("result", "run"));
        } while (Boolean.FALSE.equals(get("homework", "last")));
        String what = practice ? "Practice" : "Submission";
        System.out.printf(Locale.ROOT, "%s: %.2f of 100%n", what, get("homework", "mark"));
    }

    private void playMap() throws IOException {
        while ("playing".equals(get("state"))) {
            var map = ((List<?>) get("game", "map")).stream().map(String::valueOf).toList();
            int row = number("game", "row");
            int col = number("game", "col");
            var game = new Game(map, row, col, number("game", "near"), number("game", "steps"));
            String move = chooseMove(game);
            if (!ask("{\"cmd\":\"move\",\"move\":\"%s\"}".formatted(move))) {
                System.err.printf("The move \"%s\" was refused: %s%n", move, get("message"));
                if ("playing".equals(get("state"))) {
                    ask("{\"cmd\":\"resign\"}");
                }
            }
        }
    }

    /** Sends a line, and tells whether the server has accepted it. */
    private boolean ask(String request) throws IOException {
        server.getOutputStream().write((request + "\n").getBytes(StandardCharsets.UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            // The banner is no JSON, and a notice is no answer.
            answer = line.startsWith("{") ? new Json(line).value() : null;
            if ("answer".equals(get("type"))) {
                return Boolean.TRUE.equals(get("ok"));
            } else if ("bye".equals(get("type"))) {
                fail(get("message"));
            }
        }
        throw new IOException("the server closed it");
    }

    private void require(String request) throws IOException {
        if (!ask(request)) {
            fail(get("message"));
        }
    }

    /** A field of the last answer, or null. */
    private Object get(String... path) {
        Object value = answer;
        for (String name : path) {
            value = value instanceof Map<?, ?> fields ? fields.get(name) : null;
        }
        return value;
    }

    private int number(String... path) {
        return get(path) instanceof Double number ? number.intValue() : 0;
    }

    /** Reads JSON as the server writes it, which is with no spaces. */
    private static final class Json {
        private final String text;
        private int at;

        Json(String text) {
            this.text = text;
        }

        Object value() {
            if (take('"')) {
                return string();
            } else if (take('[')) {
                var items = new ArrayList<Object>();
                for (; !take(']'); take(',')) {
                    items.add(value());
                }
                return items;
            } else if (take('{')) {
                var fields = new HashMap<Object, Object>();
                for (; !take('}'); take(',')) {
                    Object name = value();
                    take(':');
                    fields.put(name, value());
                }
                return fields;
            }
            int start = at;
            while (",]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String word = text.substring(start, at);
            return switch (word) {
                case "null" -> null;
                case "true", "false" -> Boolean.valueOf(word);
                default -> Double.valueOf(word);
            };
        }

        private String string() {
            var read = new StringBuilder();
            while (!take('"')) {
                boolean isEscaped = take('\\');
                char symbol = text.charAt(at++);
                read.append(isEscaped && symbol == 'n' ? '\n' : symbol);
            }
            return read.toString();
        }

        private boolean take(char symbol) {
            boolean isThere = text.charAt(at) == symbol;
            at += isThere ? 1 : 0;
            return isThere;
        }
    }
}
