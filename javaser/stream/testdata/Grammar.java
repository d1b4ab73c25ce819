import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

/** Writes a stream for each corner of the grammar. In this directory, run: java Grammar.java */
public class Grammar {
    interface Writes {
        void to(ObjectOutputStream out) throws IOException;
    }

    static class Base implements Serializable {
        private static final long serialVersionUID = 1;
        String name = "base";
        int inherited = -1;
    }

    static class Empty extends Base {
        private static final long serialVersionUID = 2;
    }

    static class Derived extends Empty {
        private static final long serialVersionUID = 3;
        String name = "derived";
        byte b = -2;
        char c = '\u20ac';
        double d = 1.5;
        float f = -2.5f;
        long j = Long.MIN_VALUE;
        short s = -3;
        boolean z = true;
        Object self = this;
    }

    static class SkipsPrimitives implements Serializable {
        private static final long serialVersionUID = 1;
        int count = 7;
        String label = "label";

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeObject(label);
            out.writeInt(count);
        }
    }

    static class SkipsObjects implements Serializable {
        private static final long serialVersionUID = 1;
        Object next;
        Object unused;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeObject(next);
        }
    }

    static class DataFirst implements Serializable {
        private static final long serialVersionUID = 1;
        int count = 7;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.writeInt(1);
            out.defaultWriteObject();
        }
    }

    static class Blocks implements Serializable {
        private static final long serialVersionUID = 1;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.defaultWriteObject();
            out.writeByte(9);
            for (long i = 0; i < 300; i++) out.writeLong(i);
            out.writeObject("end");
        }
    }

    public static class External extends Base implements Externalizable {
        private static final long serialVersionUID = 1;

        public void writeExternal(ObjectOutput out) throws IOException {
            out.writeInt(42);
            out.writeObject("external");
        }

        public void readExternal(ObjectInput in) {}
    }

    static class Handler implements InvocationHandler, Serializable {
        private static final long serialVersionUID = 1;

        public Object invoke(Object proxy, Method method, Object[] args) {
            return null;
        }
    }

    static class Failure extends IOException {
        private static final long serialVersionUID = 1;

        @Override
        public Throwable fillInStackTrace() {
            return this;
        }
    }

    static class Fails implements Serializable {
        private static final long serialVersionUID = 1;

        private void writeObject(ObjectOutputStream out) throws IOException {
            throw new Failure();
        }
    }

    enum Colour { RED, GREEN {} }

    record Point(int x, String label) implements Serializable {}

    static class Bean implements Serializable {
        private static final long serialVersionUID = 1;
        long id;
        int quantity;
        double price;
        boolean active;
        String name;
    }

    static List<Bean> beans() {
        List<Bean> beans = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            Bean bean = new Bean();
            bean.id = bean.quantity = i;
            bean.price = i / 4.0;
            bean.active = i % 2 == 0;
            bean.name = "item-" + i;
            beans.add(bean);
        }
        return beans;
    }

    static Map<String, String> strings() {
        Map<String, String> strings = new HashMap<>();
        for (int i = 0; i < 1000; i++) strings.put("key-" + i, "value-" + i);
        return strings;
    }

    static void stream(String name, Writes writes) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(Path.of(name + ".ser")))) {
            writes.to(out);
        }
    }

    static void value(String name, Object value) throws IOException {
        stream(name, out -> out.writeObject(value));
    }

    public static void main(String[] args) throws IOException {
        value("boxes", new Object[] {1, 1, 1000, 1000, 2L, (short) 3, (byte) 4, 5.0, 6f, true, 'c'});
        value("strings", new String[] {"", "\0", "\u00e9\u20ac", "\ud83d\ude00", "\ud800", "\u20ac".repeat(21846)});
        value("inheritance", new Derived());
        value("signature", new Object[] {new Base(), "Ljava/lang/String;"});
        value("arrays", new Object[] {new int[] {1, -1}, new long[0], new byte[][] {{1}, null}, new boolean[] {true}});
        value("enums", new Object[] {"RED", Colour.RED, "RED", Colour.RED, Colour.GREEN});
        value("classes", new Object[] {int.class, Base.class, ObjectStreamClass.lookup(Base.class), Base.class});
        value("record", new Point(3, "p"));
        value("blocks", new Blocks());
        value("external", new External());
        value("proxy", Proxy.newProxyInstance(Grammar.class.getClassLoader(),
                new Class<?>[] {Runnable.class, Comparable.class}, new Handler()));
        value("linked-map", new LinkedHashMap<>(Map.of("k", "v")));
        value("skips-primitives", new Object[] {new SkipsPrimitives(), "label"});
        SkipsObjects list = null;
        for (int i = 0; i < 100; i++) {
            SkipsObjects head = new SkipsObjects();
            head.next = list;
            list = head;
        }
        value("skips-objects", list);
        value("beans", beans());
        value("map", strings());
        stream("reset", out -> {
            out.writeInt(1);
            out.writeObject("again");
            out.reset();
            out.writeObject("again");
            out.writeObject("again");
        });
        stream("abort", out -> {
            try {
                out.writeObject(new Object[] {"before", new Fails(), "never", "never"});
            } catch (Failure expected) {
                out.writeObject("after");
                out.writeObject("after");
            }
        });
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(Path.of("annotated.ser"))) {
            @Override
            protected void annotateClass(Class<?> c) throws IOException {
                writeObject("codebase");
            }
        }) {
            out.writeObject(new Empty());
        }

        // What cannot be read without the class.
        value("refused-data-first", new DataFirst());
        stream("refused-protocol-1", out -> {
            out.useProtocolVersion(ObjectStreamConstants.PROTOCOL_VERSION_1);
            out.writeObject(new External());
        });
    }
}
