package dev.weir.spark.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HexFormat;

final class KernelException extends RuntimeException {
  KernelException(byte[] message) {
    super(new String(message, UTF_8));
  }
}

/**
 * Lets a test call the JNI library in a real JVM. Each line of input is a method's name and its
 * arguments, separated by tabs; byte[] is in hex, and int[] is separated by commas.
 */
public final class Native {
  native long open(byte[] contract, byte[] fileName, byte[] object, byte[] tableSchema);
  native void close(long handle);
  native byte[] plan(long handle);
  native void offerKey(long handle, byte[] name, byte[] hex);
  native byte[] stamp(long handle, int column);
  native boolean canSeal(long handle);
  native int[] check(long handle, int column, int count, byte[] nulls, byte[] data, int[] offsets);
  native byte[] tokenize(long handle, int column, int count, byte[] nulls, byte[] data, int[] offsets);
  native byte[] detokenize(long handle, int column, int count, byte[] nulls, byte[] data, int[] offsets);
  native byte[] seal(long handle, int count, byte[] data, int[] offsets);
  native byte[] unseal(long handle, int count, byte[] data, int[] offsets);
  native boolean holds(long handle, int rule, byte[] measured, long total);
  native boolean tooManyFailed(long handle, long failed, long rows);

  private static Object parse(Class<?> type, String text) {
    if (text.equals("null")) return null;
    if (type == long.class) return Long.parseLong(text);
    if (type == int.class) return Integer.parseInt(text);
    if (type == byte[].class) return HexFormat.of().parseHex(text);
    return Arrays.stream(text.split(",")).mapToInt(Integer::parseInt).toArray();
  }

  /** Returns JSON. */
  private String call(String[] words) throws IllegalAccessException {
    Method method =
        Arrays.stream(Native.class.getDeclaredMethods())
            .filter(each -> each.getName().equals(words[0]))
            .findFirst()
            .orElseThrow();
    Object[] arguments = new Object[words.length - 1];
    Arrays.setAll(arguments, i -> parse(method.getParameterTypes()[i], words[i + 1]));
    try {
      Object result = method.invoke(this, arguments);
      if (result instanceof byte[] bytes) return '"' + HexFormat.of().formatHex(bytes) + '"';
      return result instanceof int[] ints ? Arrays.toString(ints) : String.valueOf(result);
    } catch (InvocationTargetException thrown) {
      return "!" + ((KernelException) thrown.getCause()).getMessage();
    }
  }

  public static void main(String[] args) throws Exception {
    System.load(args[0]);
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line; (line = lines.readLine()) != null; ) {
      System.out.write((new Native().call(line.split("\t", -1)) + "\n").getBytes(UTF_8));
      System.out.flush();
    }
  }
}
