import java.io.*;
import java.nio.file.*;
import java.util.*;

/** Writes the streams that the tests compare with. In this directory, run: java Values.java */
public class Values {
    static void value(String name, Object value) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(Path.of(name + ".ser")))) {
            out.writeObject(value);
        }
    }

    static Map<String, Object> numbered(int size) {
        SortedMap<String, Object> sorted = new TreeMap<>();
        for (int i = 0; i < size; i++) sorted.put("\u00e9\ud83d\ude00" + i, (long) i + 1000);
        Map<String, Object> map = new HashMap<>();
        sorted.forEach(map::put);
        return map;
    }

    public static void main(String[] args) throws IOException {
        value("null", null);
        value("string", "alice");
        value("string-empty", "");
        value("string-unicode", "\0\u00e9\u20ac\ufffd\ud83d\ude00");
        value("string-surrogates", "\ude00\ud83dx\ud800");
        value("string-65535", "\u20ac".repeat(21845));
        value("string-65536", "\u20ac".repeat(21845) + "x");
        value("long", -1700000000000L);
        value("integer", -1800);
        value("short", (short) -300);
        value("byte", (byte) -5);
        value("double", -1.5);
        value("double-nan", Double.NaN);
        value("float", 0.1f);
        value("float-nan", Float.NaN);
        value("true", true);
        value("false", false);
        value("character", '\uffee');
        value("bytes", new byte[] {0, 1, -1});
        value("bytes-empty", new byte[0]);

        for (int size : new int[] {0, 1, 12, 13, 100}) value("map-" + size, numbered(size));

        List<Object> cart = new ArrayList<>(List.of(1000L, Thread.State.NEW, Locale.FRANCE, new int[] {1}));
        value("cart", cart);
        Map<String, Object> created = new HashMap<>();
        created.put("creationTime", 1700000000000L);
        created.put("lastAccessedTime", 1700000000001L);
        created.put("maxInactiveInterval", 1800);
        created.put("sessionAttr:cart", cart);
        created.put("sessionAttr:gone", null);
        created.put("sessionAttr:user", "alice");
        value("map-created", created);

        Map<String, Object> shared = new LinkedHashMap<>();
        shared.put("a", cart);
        shared.put("b", cart);
        value("map-shared", shared);
        value("map-integer-key", new HashMap<>(Map.of(1, "one")));
    }
}
