import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** Prints Bouncy Castle's token of its argument, and its tokens of 16 digits a second, once warm. */
public class BouncyFf1Rate {
  private static final int VALUES = 200_000;
  private static final int TURNS = 9;

  public static void main(String[] args) {
    FPEFF1Engine engine = new FPEFF1Engine();
    byte[] key = HexFormat.of().parseHex(System.getenv("WEIR_SECRET_KEY_PII"));
    engine.init(true, new FPEParameters(new KeyParameter(key), 10, new byte[0]));
    byte[] digits = new byte[16 * VALUES];
    Random random = new Random(1);
    for (int i = 0; i < digits.length; i++) {
      digits[i] = (byte) (i < 16 ? args[0].charAt(i) - '0' : random.nextInt(10));
    }
    byte[] tokens = new byte[digits.length];
    double[] rates = new double[TURNS];
    for (int turn = -3; turn < TURNS; turn++) {
      long start = System.nanoTime();
      for (int at = 0; at < digits.length; at += 16) engine.processBlock(digits, at, 16, tokens, at);
      rates[Math.max(turn, 0)] = VALUES * 1e9 / (System.nanoTime() - start);
    }
    Arrays.sort(rates);
    for (int i = 0; i < 16; i++) System.out.print(tokens[i]);
    System.out.println(" " + (long) rates[TURNS / 2]);
  }
}
