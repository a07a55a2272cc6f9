package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rpcbench.core.BadInputException;

/** The certificate with which a client proves who it is. The key is a credential, so no message quotes its file. */
public final class ClientCertificate {
    private static final Pattern PEM = Pattern.compile("(?s)-----BEGIN ([A-Z ]+)-----(.*?)-----END ");
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 4;
    private static final byte[] VERSION_0 = {2, 1, 0};

    final List<X509Certificate> chain;
    final PrivateKey key;

    /** Both are the contents of PEM files, and may be the same file. */
    public ClientCertificate(byte[] certificates, byte[] privateKey) {
        chain = chain(certificates);
        MatchResult block = blocks(privateKey, "PRIVATE KEY").stream()
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "no PEM private key was found; give it with key, or put it in the file of cert"));
        if (block.group().contains("ENCRYPTED")) {
            throw new BadInputException(
                    "the private key is encrypted; decrypt it with: openssl pkey -in KEY -out PLAIN");
        }
        PublicKey certified = chain.get(0).getPublicKey();
        try {
            byte[] encoded = Base64.getMimeDecoder().decode(block.group(2));
            key = KeyFactory.getInstance(certified.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(
                            block.group(1).equals("PRIVATE KEY") ? encoded : asPkcs8(encoded, certified)));
            requirePair(certified, key);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new BadInputException("the private key is damaged, or is not that of the first certificate in cert");
        }
    }

    private static List<X509Certificate> chain(byte[] file) {
        List<X509Certificate> chain = new ArrayList<>();
        try {
            for (MatchResult block : blocks(file, "CERTIFICATE")) {
                chain.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(Base64.getMimeDecoder().decode(block.group(2)))));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            throw new BadInputException("cert holds a damaged certificate");
        }
        if (chain.isEmpty()) {
            throw new BadInputException(
                    "cert holds no PEM certificate; convert a .p12 file with: openssl pkcs12 -in FILE -nodes -out PEM");
        }
        return chain;
    }

    private static List<MatchResult> blocks(byte[] file, String labelEnd) {
        return PEM.matcher(new String(file, ISO_8859_1))
                .results()
                .filter(block -> block.group(1).endsWith(labelEnd))
                .toList();
    }

    /** With a wrong key, every handshake would fail with an error that does not name the cause. */
    private static void requirePair(PublicKey certified, PrivateKey key) throws GeneralSecurityException {
        String algorithm = SIGNATURES.get(certified.getAlgorithm());
        if (algorithm != null) {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            signature.update(VERSION_0);
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            signature.update(VERSION_0);
            if (!signature.verify(signed)) {
                throw new GeneralSecurityException("the keys are no pair");
            }
        }
    }

    /**
     * Java reads only PKCS #8. That is OpenSSL's "RSA PRIVATE KEY" or "EC PRIVATE KEY" after a version and the name of
     * its algorithm, and the name is also the first element of the encoded public key.
     */
    private static byte[] asPkcs8(byte[] key, PublicKey certified) {
        byte[] info = certified.getEncoded();
        int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
        return der(
                SEQUENCE,
                VERSION_0,
                Arrays.copyOfRange(info, start, start + 2 + info[start + 1]),
                der(OCTET_STRING, key));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length > 0x7f) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
