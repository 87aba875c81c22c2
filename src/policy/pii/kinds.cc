#include "policy/pii/kinds.h"

#include <array>

namespace weir::policy {
namespace {

using enum Storage;

constexpr std::string_view kPeople =
    "person people user customer cust client shopper buyer employee emp staff patient member "
    "student teacher contact author committer actor holder accountholder cardholder owner "
    "individual passenger traveler guest driver applicant candidate subscriber recipient sender "
    "payer payee beneficiary signatory shareholder manager physician doctor spouse father mother "
    "guardian visitor reviewer";
constexpr std::string_view kPlaces =
    "address addr billing shipping delivery mailing home residence residential postal location "
    "person user "
    "customer cust shopper employee staff patient member contact";

constexpr auto kKinds = std::to_array<PiiKind>({
    {.name = "email",
     .phrases = "email emailaddress emailaddr mailaddress",
     .vague_phrases = "mail",
     .owners = kPeople,
     .types = "email idn-email emailaddress",
     .ff1_alphabet = "alphanumeric"},
    {.name = "phone",
     .storage = kWholeNumber,
     .phrases = "phone telephone cellphone mobilephone homephone workphone phonenumber phoneno "
                "mobilenumber mobileno fax faxnumber msisdn tel",
     .vague_phrases = "mobile cell",
     .owners = kPeople,
     .types = "phone phonenumber",
     .ff1_alphabet = "digits",
     .things_have_it = true},
    {.name = "ssn",
     .storage = kWholeNumber,
     .phrases = "ssn socialsecurity socialsecuritynumber socialinsurancenumber",
     .ff1_alphabet = "digits"},
    {.name = "national_id",
     .storage = kWholeNumber,
     .phrases = "nationalid nationalidentifier nationalinsurance nino passport passportid "
                "driverlicense driverslicense driverlicence driverslicence drivinglicence "
                "drivinglicense taxid taxpayerid taxnumber taxidentificationnumber idcard "
                "identitycard idnumber identificationnumber aadhaar cpf bsn pesel npi",
     .ff1_alphabet = "alphanumeric"},
    {.name = "card",
     .storage = kWholeNumber,
     .phrases = "cardnumber cardno cardnum creditcard debitcard ccnumber ccnum "
                "primaryaccountnumber",
     .vague_phrases = "number pan",
     .owners = "card creditcard payment",
     .ff1_alphabet = "digits"},
    {.name = "iban", .phrases = "iban", .types = "iban", .ff1_alphabet = "alphanumeric"},
    {.name = "bank_account",
     .storage = kWholeNumber,
     .phrases = "bankaccount accountnumber accountno acctno acctnum",
     .ff1_alphabet = "alphanumeric"},
    {.name = "ip_address",
     .storage = kWholeNumber,
     .phrases = "ip ipv ipaddress ipaddr ipvaddress clientip remoteip userip remoteaddr "
                "remoteaddress forwardedfor",
     .types = "ipv4 ipv6 inet",
     .things_have_it = true},
    {.name = "device_id",
     .phrases = "macaddress macaddr imei imsi idfa idfv gaid advertisingid deviceid "
                "devicefingerprint licenseplate licenceplate",
     .types = "macaddr macaddr8"},
    {.name = "birth_date",
     .storage = kDate,
     .phrases = "dob dateofbirth birthdate birthday birthdatetime birthyear birthmonth yearofbirth "
                "monthofbirth dayofbirth",
     .vague_phrases = "age born",
     .owners = kPeople},
    {.name = "username",
     .phrases = "username loginname screenname nickname",
     .vague_phrases = "login handle",
     .owners = kPeople},
    {.name = "name",
     .phrases = "firstname lastname middlename middleinitial givenname familyname surname forename "
                "maidenname fname lname holdername cardholder nameoncard",
     .vague_phrases = "name fullname displayname legalname",
     .owners = kPeople},
    {.name = "address",
     .storage = kWholeNumber,
     .phrases = "street streetaddress streetname addressline housenumber housenumberorname "
                "postalcode postcode zipcode",
     .vague_phrases = "address addr line city town zip",
     .owners = kPlaces,
     .things_have_it = true},
    {.name = "location",
     .storage = kRealNumber,
     .phrases = "latitude longitude lat lng lon geolocation",
     .things_have_it = true},
    {.name = "demographic",
     .storage = kSymbol,
     .phrases = "gender sex ethnicity religion nationality citizenship maritalstatus "
                "sexualorientation birthplace placeofbirth birthcountry",
     .vague_phrases = "race",
     .owners = kPeople},
    {.name = "health",
     .storage = kSymbol,
     .phrases = "diagnosis diagnosiscode medicalrecord mrn bloodtype bloodgroup disability"},
    {.name = "income", .storage = kRealNumber, .phrases = "salary wage annualincome"},
    {.name = "credential",
     .phrases = "password passwd pwd passphrase passcode cvv cvc cardsecuritycode",
     .types = "password"},
});

}  // namespace

std::span<const PiiKind> PiiKinds() { return kKinds; }

}  // namespace weir::policy
