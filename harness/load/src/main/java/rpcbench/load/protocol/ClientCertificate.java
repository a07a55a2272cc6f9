package rpcbench.load.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;
import rpcbench.core.BadInputException;

/** The certificate with which a client proves who it is. The key is a credential, so no message quotes its file. */
public final class ClientCertificate {
    private static final Map<String, String> SIGNATURES =
            Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");
    private static final byte[] PROBE = {1};

    final List<X509Certificate> chain;
    final PrivateKey key;

    /** Both are the contents of PEM files, and may be the same file. */
    public ClientCertificate(byte[] certificates, byte[] privateKey) {
        chain = chain(certificates);
        try {
            key = privateKey(privateKey);
            requirePair(chain.get(0).getPublicKey(), key);
        } catch (IOException | GeneralSecurityException | DecoderException e) {
            throw new BadInputException("the private key is damaged, or is not that of the first certificate in cert");
        }
    }

    private static List<X509Certificate> chain(byte[] file) {
        List<X509Certificate> chain = new ArrayList<>();
        try (PEMParser pem = parser(file)) {
            for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
                if (block instanceof X509CertificateHolder certificate) {
                    chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
                }
            }
        } catch (IOException | CertificateException | DecoderException e) {
            throw new BadInputException("cert holds a damaged certificate or key");
        }
        if (chain.isEmpty()) {
            throw new BadInputException(
                    "cert holds no PEM certificate; convert a .p12 file with: openssl pkcs12 -in FILE -nodes -out PEM");
        }
        return chain;
    }

    private static PrivateKey privateKey(byte[] file) throws IOException {
        // The JDK has no algorithm by Bouncy Castle's name for this one.
        JcaPEMKeyConverter keys =
                new JcaPEMKeyConverter().setAlgorithmMapping(X9ObjectIdentifiers.id_ecPublicKey, "EC");
        try (PEMParser pem = parser(file)) {
            for (Object block = pem.readObject(); block != null; block = pem.readObject()) {
                if (block instanceof PrivateKeyInfo info) {
                    return keys.getPrivateKey(info);
                } else if (block instanceof PEMKeyPair pair) {
                    return keys.getPrivateKey(pair.getPrivateKeyInfo());
                } else if (block instanceof PKCS8EncryptedPrivateKeyInfo || block instanceof PEMEncryptedKeyPair) {
                    throw new BadInputException(
                            "the private key is encrypted; decrypt it with: openssl pkey -in KEY -out PLAIN");
                }
            }
        }
        throw new BadInputException("no PEM private key was found; give it with key, or put it in the file of cert");
    }

    /** A file may have a byte order mark, or be indented as in the YAML that it was copied from. */
    private static PEMParser parser(byte[] file) {
        return new PEMParser(
                new StringReader(new String(file, UTF_8).replace("\ufeff", "").replaceAll("(?m)^\\h+", "")));
    }

    /** With a wrong key, every handshake would fail with an error that does not name the cause. */
    private static void requirePair(PublicKey certified, PrivateKey key) throws GeneralSecurityException {
        String algorithm = SIGNATURES.get(certified.getAlgorithm());
        if (algorithm != null) {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            signature.update(PROBE);
            byte[] signed = signature.sign();
            signature.initVerify(certified);
            signature.update(PROBE);
            if (!signature.verify(signed)) {
                throw new GeneralSecurityException("the keys are no pair");
            }
        }
    }
}
